package doctor_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/state"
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
		{"a field of later majors", under("gcp", nil, one("gcp:serviceaccount/account:Account", "a", nil,
			object{"accountId": "a-1a2b3c4", "name": "projects/p/x"})), "error autoname-missing inputs.accountId safe"},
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
		{"in plain text", one(statetest.Role, "r", nil, object{"name": statetest.Plaintext("r-1a2b3c4")}),
			lost + "; warning secret-plaintext outputs.name none"},
	})
}

func TestAdviceSaysWhyANameHasNoFix(t *testing.T) {
	annotated := func(raw string) string { return `{"metadata":{"annotations":` + raw + `}}` }
	stub := regexp.MustCompile(`\{\s*"stub": 1\s*\}`)
	hidden := string(statetest.Encode(statetest.Ciphertext("x")))
	for _, c := range []struct{ typ, name, inputs, want string }{
		{statetest.Role, "r-1a2b3c4", `[]`, "inputs are not an object"},
		{secret, "r-1a2b3c4d", `"text"`, "inputs are not an object"},
		{secret, "r-1a2b3c4d", annotated(`"text"`), "annotations are not an object"},
		{secret, "r-1a2b3c4d", annotated(hidden), "annotations are a secret"},
	} {
		s := statetest.New("dev")
		s.Custom(c.typ, "r", "1", object{"stub": 1}, object{"name": c.name, "metadata": named(c.name)})
		st, err := state.Parse(stub.ReplaceAllLiteral(s.Export(), []byte(c.inputs)))
		if err != nil {
			t.Fatal(err)
		}
		findings := doctor.Scan(st, doctor.Options{})
		saysWhy := func(f doctor.Finding) bool {
			return f.Check == "autoname-missing" && f.Fix == nil && strings.Contains(f.Advice, c.want)
		}
		if !slices.ContainsFunc(findings, saysWhy) {
			t.Errorf("%s with the inputs %s: no advice says %q in %+v", c.typ, c.inputs, c.want, findings)
		}
	}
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
			func(r *resource) { r.Delete, r.RetainOnDelete = true, true }), retainedCopy},
		{"a component", func(s builder) { s.Add(s.Root(), unknown, "r").Outputs = generated }, ""},
		{"a dynamic provider", one("pulumi-nodejs:dynamic:Resource", "r", nil, generated), ""},
		{"a repeat of an input", one(unknown, "r", object{"thingId": "r-1a2b3c4"}, generated), ""},
		{"never an input", one(unknown, "r", nil, object{"name": "r-1a2b3c4", "__inputs": object{"size": 1}}), ""},
		{"another resource's name", func(s builder) {
			s.Role(s.Root(), "r")
			s.Custom(unknown, "r", "2", nil, generated)
		}, ""},
		{"a word", one(unknown, "web", nil, named("web-frontend")), ""},
		{"a change of letter case", one(statetest.Role, "R", named("R-1a2b3c4"), generated), ""},
		{"a name computed from another's", func(s builder) {
			source := s.Role(s.Root(), "r")
			inputs := object{"__defaults": []string{}, "name": "r-1a2b3c4"}
			statetest.Depend(s.Custom("aws:iam/policy:Policy", "r", "2", inputs, generated), "name", source)
		}, ""},
		{"an imported object's annotation", one(secret, "r", object{"metadata": named("r-1a2b3c4d")}, object{
			"__inputs": object{"metadata": named("r-1a2b3c4d")},
			"metadata": object{"name": "r-1a2b3c4d", "annotations": object{"pulumi.com/autonamed": "true"}},
		}), ""},
	})
}

func TestManyLostNamesAreReportedInOrder(t *testing.T) {
	s := statetest.New("dev")
	var want []string
	for i := range 1100 {
		r := s.Role(s.Root(), fmt.Sprint("role", i))
		statetest.LoseName(r)
		want = append(want, string(r.URN))
	}
	st, err := state.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	var offered, kept []string
	for _, f := range doctor.ScanFunc(st, doctor.Options{}, func(f doctor.Finding) bool {
		if f.Check != "autoname-missing" {
			return false
		}
		offered = append(offered, f.URN)
		return len(offered) <= 600
	}) {
		kept = append(kept, f.URN)
	}
	if !slices.Equal(offered, want) || !slices.Equal(kept, want[:600]) {
		t.Errorf("%d names were offered and %d kept; want all %d and the first 600, in order",
			len(offered), len(kept), len(want))
	}
}
