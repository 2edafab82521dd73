package doctor_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/state"
)

type (
	object   = statetest.Map
	resource = statetest.Resource
	builder  = *statetest.State
)

// A scenario builds a state, and wants all its findings, notes too, as "severity check path fix".
// The note on a provider without a version is left out, as most of these states have one.
type scenario struct {
	name  string
	build func(builder)
	want  string
}

func check(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, c := range scenarios {
		s := statetest.New("dev")
		c.build(s)
		st, err := state.Parse(s.Export())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range doctor.Scan(st, doctor.Options{}) {
			if f.Check != unversioned {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Check, " ", f.Path, " ", safetyOf(f.Fix)))
			}
		}
		if text := strings.Join(slices.Compact(got), "; "); text != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, text, c.want)
		}
	}
}

func safetyOf(fix *doctor.Fix) string {
	switch {
	case fix == nil:
		return "none"
	case fix.Safe:
		return "safe"
	}
	return "review"
}

// one builds a state with one resource, whose ID says nothing.
func one(typ, name string, inputs, outputs object, changes ...func(*resource)) func(builder) {
	return func(s builder) {
		r := s.Custom(typ, name, "1", inputs, outputs)
		for _, change := range changes {
			change(r)
		}
	}
}

func named(name string) object { return object{"name": name} }

const (
	lost           = "error autoname-missing inputs.name safe"
	doubtful       = "warning autoname-missing inputs.name review"
	retainedCopy   = "note pending-delete delete none"
	unusedProvider = "note provider-unused  none"
	unversioned    = "provider-unversioned"
	unknown        = "acme:index:Thing"
	secret         = "kubernetes:core/v1:Secret"
)

func TestLostProviders(t *testing.T) {
	scene := func(pkg string, outputs object, id string, settings ...object) func(builder) {
		return func(s builder) {
			for i, setting := range settings {
				s.Provider(pkg, fmt.Sprint("p", i), setting)
			}
			r := s.Custom(pkg+":x:Y", "y", "/subscriptions/abc/y", nil, outputs)
			r.Provider = "urn:pulumi:dev::shop::pulumi:providers:" + pkg + "::" + id
		}
	}
	arn := object{"arn": "arn:aws:sqs:eu-west-1:111111111111:y"}
	europe, america := object{"region": "eu-west-1"}, object{"region": "us-east-1"}
	const missing = "error provider-missing provider "
	check(t, []scenario{
		{"a new ID", scene("aws", arn, "p0::old", europe, europe), missing + "safe; " + unusedProvider},
		{"another region", scene("aws", arn, "p0::old", america, europe), missing + "none; " + unusedProvider},
		{"another account", scene("aws", arn, "p0::old",
			object{"assumeRole": `{"roleArn":"arn:aws:iam::222222222222:role/x"}`}), missing + "none"},
		{"another project", scene("gcp", object{"project": "a"}, "p0::old", object{"project": "b"}), missing + "none"},
		{"another subscription", scene("azure", nil, "p0::old", object{"subscriptionId": "def"}), missing + "none"},
		{"one other that fits", scene("aws", arn, "gone::old", america, europe), missing + "review; " + unusedProvider},
		{"two others that fit", scene("aws", nil, "gone::old", america, europe), missing + "none; " + unusedProvider},
	})
}

func TestSharedIDsAndSecrets(t *testing.T) {
	twins := func(change func(s builder, live, twin *resource)) func(builder) {
		return func(s builder) {
			s.Provider("aws", "default_1", object{"region": "eu-west-1", "version": "1.0.0"})
			live := s.Role(s.Root(), "r")
			twin := s.Copy(live)
			twin.Delete = true
			change(s, live, twin)
		}
	}
	under := func(region string) func(builder, *resource, *resource) {
		return func(s builder, _, twin *resource) {
			provider := s.Provider("aws", "default_2", object{"region": region, "version": "2.0.0"})
			twin.Provider, s.Resources[3], s.Resources[4] = statetest.Reference(provider), provider, twin
		}
	}
	const pending = "warning pending-delete delete none"
	const twoVersions = "; note provider-versions inputs.version none"
	check(t, []scenario{
		{"an upgraded provider", twins(under("eu-west-1")), "error shared-id id review" + twoVersions},
		{"another region", twins(under("us-east-1")), pending + twoVersions},
		{"a placeholder ID", twins(func(_ builder, live, twin *resource) { live.ID, twin.ID = "none", "none" }),
			pending},
		{"another revision", twins(func(_ builder, live, twin *resource) {
			live.Outputs["arn"], twin.Outputs["arn"] = "r:2", "r:1"
		}), pending},
		{"a live one that is only read", twins(func(_ builder, live, _ *resource) { live.External = true }), pending},
		{"a retained copy", twins(func(_ builder, _, twin *resource) { twin.RetainOnDelete = true }),
			retainedCopy},
		{"one key in two buckets", func(s builder) {
			s.Custom("aws:s3/bucketObject:BucketObject", "a", "k", nil, object{"bucket": "a"})
			s.Custom("aws:s3/bucketObject:BucketObject", "b", "k", nil, object{"bucket": "b"})
		}, ""},
		{"a null among secrets",
			one(unknown, "r", nil, object{"a": statetest.Plaintext[*int](nil), "b": statetest.Ciphertext("x")}),
			"warning secret-plaintext outputs.a none"},
		{"a wrapped copy of the inputs",
			one(unknown, "r", object{"a": "b"}, object{"__inputs": statetest.Ciphertext("x")}), ""},
		{"a map wrapped for one secret", one(unknown, "r",
			object{"m": object{"a": "b", "c": statetest.Ciphertext("x")}}, object{"m": statetest.Ciphertext("x")}), ""},
		{"a nested twin", one(unknown, "r", object{"m": object{"c": statetest.Ciphertext("x")}},
			object{"m": object{"c": "d"}}), "warning secret-exposed outputs.m.c none"},
		{"a kubeconfig that runs a command", func(s builder) {
			s.Provider("kubernetes", "k",
				object{"kubeconfig": `{"users":[{"user":{"exec":{"args":["eks","get-token"]}}}]}`})
		}, unusedProvider},
	})
}

func TestALargeStateGivesItsFindingsInAFixedOrder(t *testing.T) {
	s := statetest.New("dev")
	for i := range 2500 { // enough for the checks to run side by side
		r := s.Role(s.Root(), fmt.Sprint("r", i))
		statetest.LoseName(r)
		r.InitErrors = []string{"x"}
	}
	st, err := state.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	findings := doctor.Scan(st, doctor.Options{})
	bySeverityAndLine := func(a, b doctor.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Line, b.Line))
	}
	if len(findings) != 5000 || !slices.IsSortedFunc(findings, bySeverityAndLine) {
		t.Errorf("the %d findings are not by severity and line", len(findings))
	}
}
