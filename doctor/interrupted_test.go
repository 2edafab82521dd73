package doctor_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// interrupt turns an entry into the record of an operation on it.
func interrupt(s builder, operation apitype.OperationType, r *resource) {
	dropEntry(s, r)
	if operation == apitype.OperationTypeCreating {
		r.ID, r.Outputs = "", nil
	}
	s.Pending = append(s.Pending, apitype.OperationV2{Type: operation, Resource: *r})
}

func creating(s builder, typ, name string, inputs object) {
	interrupt(s, apitype.OperationTypeCreating, s.Custom(typ, name, "", inputs, nil))
}

func TestPendingOperationsAreSettledInOrder(t *testing.T) {
	const settle = "; refresh --clear-pending-creates; explain"
	role := func(s builder, name any) { creating(s, statetest.Role, "a", object{"name": name}) }
	for _, c := range []scenario{
		{"a name", func(s builder) { role(s, "a-1234abc") }, "import a a-1234abc" + settle},
		{"no name", func(s builder) { creating(s, statetest.Role, "a", nil) }, "import a ITS-ID" + settle},
		{"an encrypted name", func(s builder) { role(s, statetest.Ciphertext("x")) }, "import a ITS-ID" + settle},
		{"a secret name", func(s builder) { role(s, statetest.Plaintext("hidden-name")) }, "import a ITS-ID" + settle},
		{"a name that holds a secret", func(s builder) {
			s.Custom(statetest.Bucket, "b", "b", object{"note": statetest.Plaintext("correct-horse")}, nil)
			role(s, "a-correct-horse")
		}, "import a ITS-ID" + settle},
		{"a name like a flag", func(s builder) { role(s, "--yes") }, "import a --yes, after --" + settle},
		{"a type whose IDs are not names", func(s builder) {
			s.Custom(statetest.Role, "b", "https://example.com/b", object{"name": "b"}, nil)
			role(s, "a-1234abc")
		}, "import a ITS-ID" + settle},
		{"Azure", func(s builder) {
			creating(s, "azure:dns/zone:Zone", "a", object{"name": "a"})
		}, "import a ITS-ID" + settle},
		{"a namespace", func(s builder) {
			metadata := object{"name": "n", "namespace": "web"}
			creating(s, "kubernetes:core/v1:ConfigMap", "a", object{"metadata": metadata})
		}, "import a web/n" + settle},
		{"several, and an update", func(s builder) {
			role(s, "first")
			interrupt(s, apitype.OperationTypeUpdating, s.Role(s.Root(), "c"))
			creating(s, statetest.Bucket, "b", object{"bucket": "second"})
			interrupt(s, apitype.OperationTypeReading, s.Role(s.Root(), "d"))
		}, "import a first; import b second" + settle},
		{"one URN twice", func(s builder) { role(s, "first"); role(s, "second") }, "import a first" + settle},
		{"a replacement", func(s builder) { s.Role(s.Root(), "a"); role(s, "new") }, "refresh --clear-pending-creates"},
		{"a provider", func(s builder) {
			interrupt(s, apitype.OperationTypeCreating, s.Provider("aws", "east", nil))
		}, "refresh --clear-pending-creates"},
		{"a delete", func(s builder) { interrupt(s, apitype.OperationTypeDeleting, s.Role(s.Root(), "a")) }, "refresh"},
	} {
		s := statetest.New("dev")
		c.build(s)
		var got []string
		for _, f := range findingsOf(t, s, "pending-operation") {
			for _, step := range suggest.StepsOf(&f) {
				if _, operands, hasEnd := strings.Cut(step.String(), " -- "); hasEnd {
					step.Args = []string{"import", strings.TrimPrefix(operands, statetest.Role+" ") + ", after --"}
				} else if step.Args[0] == "import" {
					step.Args = []string{"import", step.Args[2], step.Args[3]}
				}
				got = append(got, strings.Join(step.Args, " "))
			}
		}
		if text := strings.Join(got, "; "); text != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, text, c.want)
		}
	}
}
