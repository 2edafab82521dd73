package doctor_test

import (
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

// A scenario builds a state, and wants its warnings and errors as "severity check path fix".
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
			fix := "none"
			if f.Fix != nil {
				fix = map[bool]string{true: "safe", false: "review"}[f.Fix.Safe]
			}
			if f.Severity > doctor.Note && f.Check != "secret-plaintext" {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Check, " ", f.Path, " ", fix))
			}
		}
		if text := strings.Join(slices.Compact(got), "; "); text != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, text, c.want)
		}
	}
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
	lost     = "error autoname-missing inputs.name safe"
	doubtful = "warning autoname-missing inputs.name review"
	unknown  = "acme:index:Thing"
	secret   = "kubernetes:core/v1:Secret"
)

func TestLostNames(t *testing.T) {
	metadata := func(name string) object { return object{"metadata": named(name)} }
	check(t, []scenario{
		{"lower case", one("gcp:cloudrun/service:Service", "Api", nil, named("api-1a2b3c4")), lost},
		{"stripped", one("azure:storage/account:Account", "my-Files", nil, named("myfiles1a2b3c4d")), lost},
		{"fifo", one("aws:sqs/queue:Queue", "q", nil, named("q-1a2b3c4.fifo")), lost},
		{"alias", one("aws:kms/alias:Alias", "k", nil, named("alias/k-1a2b3c4")), lost},
		{"letters", one("aws:glue/catalogDatabase:CatalogDatabase", "db", nil, named("db_qwertyui")), lost},
		{"resized", one("aws-native:sqs:Queue", "q", nil, object{"queueName": "q-1a2"}),
			"error autoname-missing inputs.queueName safe"},
		{"a field of later majors", one("gcp:serviceaccount/account:Account", "a", nil,
			object{"accountId": "a-1a2b3c4", "name": "projects/p/x"}), "error autoname-missing inputs.accountId safe"},
		{"an old Kubernetes suffix", one(secret, "s", nil, metadata("s-x7kq9zzw")),
			"error autoname-missing inputs.metadata.name safe"},
		{"no catalog", one(unknown, "t", nil, named("t-1a2b3c4")), lost},
		{"no catalog, another field", one(unknown, "t", nil, object{"thingName": "t-1a2b3c4"}),
			"warning autoname-missing inputs.thingName review"},
		{"no catalog, no separator", one(unknown, "t", nil, named("t1a2b3c4")), doubtful},
		{"no catalog, but a sibling", func(s builder) {
			s.Custom(unknown, "a", "1", object{"__defaults": []string{"slug"}, "slug": "a-1a2b3c4"},
				object{"slug": "a-1a2b3c4"})
			s.Custom(unknown, "b", "2", nil, object{"slug": "b-1a2b3c4"})
		}, "error autoname-missing inputs.slug safe"},
		{"no catalog, but a copy of the inputs",
			one(unknown, "t", nil, object{"thingName": "t-1a2b3c4", "__inputs": object{"thingName": "t-1a2b3c4"}}),
			"error autoname-missing inputs.thingName safe"},
		{"a pattern or an alias", one(statetest.Role, "r", nil, named("old-1a2b3c4")), doubtful},
		{"encrypted, with nothing to show its shape",
			one(statetest.Role, "r", nil, object{"name": statetest.Ciphertext("x")}), doubtful},
		{"in plain text", one(statetest.Role, "r", nil, object{"name": statetest.Plaintext("r-1a2b3c4")}), lost},
	})
}

func TestLookAlikesRaiseNothing(t *testing.T) {
	generated := named("r-1a2b3c4")
	check(t, []scenario{
		{"a prefix", one(statetest.Role, "r", object{"namePrefix": "r-"}, generated), ""},
		{"generateName", one(secret, "r", object{"metadata": object{"generateName": "r-"}},
			object{"metadata": named("r-1a2b3c4d")}), ""},
		{"output only", one("aws:apigateway/usagePlanKey:UsagePlanKey", "r", nil, generated), ""},
		{"azure-native's name", one("azure-native:storage:StorageAccount", "r", object{"accountName": "r1a2b3c4d"},
			named("r1a2b3c4d")), ""},
		{"a parent's name", one("gcp:cloudrunv2/serviceIamMember:ServiceIamMember", "r", nil, generated), ""},
		{"a major that does not autoname it", func(s builder) {
			s.Provider("gcp", "default", object{"version": "7.0.0"})
			s.Custom("gcp:serviceaccount/account:Account", "r", "1", nil, object{"accountId": "chosen"})
		}, ""},
		{"no random part", one("aws:s3/bucketObject:BucketObject", "r", nil, object{"key": "other"}), ""},
		{"verbatim", one(statetest.Role, "r", nil, named("r")), ""},
		{"external", one(statetest.Role, "r", nil, generated, func(r *resource) { r.External = true }), ""},
		{"a delete copy", one(statetest.Role, "r", nil, generated,
			func(r *resource) { r.Delete, r.RetainOnDelete = true, true }), ""},
		{"a component", func(s builder) { s.Add(s.Root(), unknown, "r").Outputs = generated }, ""},
		{"a dynamic provider", one("pulumi-nodejs:dynamic:Resource", "r", nil, generated), ""},
		{"a repeat of an input", one(unknown, "r", object{"thingId": "r-1a2b3c4"}, generated), ""},
		{"never an input", one(unknown, "r", nil, object{"name": "r-1a2b3c4", "__inputs": object{"size": 1}}), ""},
		{"another resource's name",
			func(s builder) { s.Role(s.Root(), "r"); s.Custom(unknown, "r", "2", nil, generated) }, ""},
		{"a word", one(unknown, "web", nil, named("web-frontend")), ""},
		{"a change of letter case", one(statetest.Role, "R", named("R-1a2b3c4"), generated), ""},
		{"a name computed from another's", func(s builder) {
			source := s.Role(s.Root(), "r")
			statetest.Depend(s.Custom("aws:iam/policy:Policy", "r", "2",
				object{"__defaults": []string{}, "name": "r-1a2b3c4"}, generated), "name", source)
		}, ""},
		{"an imported object's annotation", one(secret, "r", object{"metadata": named("r-1a2b3c4d")}, object{
			"__inputs": object{"metadata": named("r-1a2b3c4d")},
			"metadata": object{"name": "r-1a2b3c4d", "annotations": object{"pulumi.com/autonamed": "true"}},
		}), ""},
	})
}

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
		{"a new ID", scene("aws", arn, "p0::old", europe, europe), missing + "safe"},
		{"another region", scene("aws", arn, "p0::old", america, europe), missing + "none"},
		{"another account", scene("aws", arn, "p0::old",
			object{"assumeRole": `{"roleArn":"arn:aws:iam::222222222222:role/x"}`}), missing + "none"},
		{"another project", scene("gcp", object{"project": "a"}, "p0::old", object{"project": "b"}), missing + "none"},
		{"another subscription", scene("azure", nil, "p0::old", object{"subscriptionId": "def"}), missing + "none"},
		{"one other that fits", scene("aws", arn, "gone::old", america, europe), missing + "review"},
		{"two others that fit", scene("aws", nil, "gone::old", america, europe), missing + "none"},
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
	check(t, []scenario{
		{"an upgraded provider", twins(under("eu-west-1")), "error shared-id id review"},
		{"another region", twins(under("us-east-1")), pending},
		{"a placeholder ID", twins(func(_ builder, live, twin *resource) { live.ID, twin.ID = "none", "none" }),
			pending},
		{"another revision", twins(func(_ builder, live, twin *resource) {
			live.Outputs["arn"],
				twin.Outputs["arn"] = "r:2", "r:1"
		}), pending},
		{"a live one that is only read", twins(func(_ builder, live, _ *resource) { live.External = true }), pending},
		{"a retained copy", twins(func(_ builder, _, twin *resource) { twin.RetainOnDelete = true }), ""},
		{"one key in two buckets", func(s builder) {
			s.Custom("aws:s3/bucketObject:BucketObject", "a", "k", nil, object{"bucket": "a"})
			s.Custom("aws:s3/bucketObject:BucketObject", "b", "k", nil, object{"bucket": "b"})
		}, ""},
		{"a null among secrets",
			one(unknown, "r", nil, object{"a": statetest.Plaintext[*int](nil), "b": statetest.Ciphertext("x")}), ""},
		{"a wrapped copy of the inputs",
			one(unknown, "r", object{"a": "b"}, object{"__inputs": statetest.Ciphertext("x")}), ""},
		{"a map wrapped for one secret", one(unknown, "r",
			object{"m": object{"a": "b", "c": statetest.Ciphertext("x")}}, object{"m": statetest.Ciphertext("x")}), ""},
		{"a nested twin", one(unknown, "r", object{"m": object{"c": statetest.Ciphertext("x")}},
			object{"m": object{"c": "d"}}), "warning secret-exposed outputs.m.c none"},
		{"a kubeconfig that runs a command", func(s builder) {
			s.Provider("kubernetes", "k",
				object{"kubeconfig": `{"users":[{"user":{"exec":{"args":["eks","get-token"]}}}]}`})
		}, ""},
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
	if len(findings) != 5000 || !slices.IsSortedFunc(findings,
		func(a, b doctor.Finding) int { return int(b.Severity-a.Severity)*1e9 + a.Line - b.Line }) {
		t.Errorf("the %d findings are not by severity and line", len(findings))
	}
}
