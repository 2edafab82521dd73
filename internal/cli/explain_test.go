package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func replaceStep(old, planned *statetest.Resource, reasons ...string) object {
	return object{"op": "replace", "urn": old.URN, "oldState": old, "newState": planned, "replaceReasons": reasons}
}

func createStep(r *statetest.Resource) object {
	return object{"op": "create", "urn": r.URN, "newState": r}
}

func deleteStep(r *statetest.Resource) object {
	return object{"op": "delete", "urn": r.URN, "oldState": r}
}

func previewOf(steps ...object) []byte {
	return statetest.Encode(object{"steps": steps, "changeSummary": object{"same": 1}})
}

// causes returns explain's JSON as "kind name > affected; ...".
func causes(r result) string {
	r.t.Helper()
	var texts []string
	for _, cause := range decode[struct {
		Causes []struct {
			Kind, URN string
			Affected  []string
		}
	}](r).Causes {
		text := cause.Kind
		for i, urn := range append([]string{cause.URN}, cause.Affected...) {
			text += []string{" ", " > "}[min(i, 1)] + urn[strings.LastIndex(urn, "::")+2:]
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

func explained(t *testing.T, steps ...object) string {
	t.Helper()
	return causes(pipe(t, previewOf(steps...), "explain", "--format", "json"))
}

func TestExplainDoesNotGuess(t *testing.T) {
	s := statetest.New("dev")
	role := func(name string) *statetest.Resource { return s.Role(s.Root(), name) }
	a, b, c := role("a"), role("b"), role("c")
	same(t, "one candidate", explained(t, deleteStep(a), createStep(b)), "renamed a")
	same(t, "two candidates", explained(t, deleteStep(a), createStep(b), createStep(c)), "removed a")
	c.Inputs["note"] = "other"
	same(t, "other inputs", explained(t, deleteStep(a), createStep(c)), "removed a")

	a.ReplaceWith, b.ReplaceWith = append(a.ReplaceWith, b.URN), append(b.ReplaceWith, a.URN)
	same(t, "a loop", explained(t, replaceStep(a, a), replaceStep(b, b)), "unexplained a > b")
	same(t, "a reason that shows no change", explained(t, replaceStep(c, c, "path")), "unexplained c")
}

func TestACauseOfItsOwnIsAlsoAmongTheAffectedAndDataComesFirst(t *testing.T) {
	s := statetest.New("dev")
	changed := func(r *statetest.Resource, inputs object) *statetest.Resource {
		planned := s.Copy(r)
		planned.Inputs = inputs
		return planned
	}
	lone, root := s.Role(s.Root(), "lone"), s.Role(s.Root(), "root")
	user := s.Custom(statetest.Role, "user", "user", object{"spec": object{"role": root.ID, "size": 1}}, nil)
	store := s.Custom(statetest.Bucket, "store", "store", object{"role": root.ID}, nil)
	statetest.Depend(user, "spec", root)
	statetest.Depend(store, "role", root)
	same(t, "the causes", explained(t,
		replaceStep(lone, changed(lone, object{"path": "/x"}), "path"),
		replaceStep(root, changed(root, object{"path": "/x"}), "path"),
		replaceStep(user, changed(user, object{"spec": object{"role": "root-fffffff", "size": 2}}),
			"spec.role", "spec.size"),
		replaceStep(store, changed(store, object{"role": statetest.Unknown}), "role"),
	), "property-changed root > store > user; property-changed lone; property-changed user")
}

func TestALongChainOfCausesIsListedInBoundedSpace(t *testing.T) {
	const length = 2000
	s := statetest.New("dev")
	var steps []object
	for i, previous := 0, s.Root(); i < length; i++ {
		r := s.Role(s.Root(), fmt.Sprint("r", i))
		statetest.Depend(r, "path", previous)
		planned := s.Copy(r)
		planned.Inputs["path"] = statetest.Unknown
		statetest.LoseName(r)
		steps, previous = append(steps, replaceStep(r, planned, "name", "path")), r
	}
	text := explained(t, steps...)
	first, _, _ := strings.Cut(text, ";")
	if listed := strings.Count(text, ">"); strings.Count(first, ">") != length-1 || listed > 60*length {
		t.Errorf("the first cause has %d affected, and all have %d", strings.Count(first, ">"), listed)
	}
	comment := pipe(t, previewOf(steps...), "explain", "--format", "markdown").says("and 1990 more")
	if size := len(comment.stdout); size > 65536 {
		t.Errorf("the Markdown has %d bytes", size)
	}
}

func TestExplainsExitCodesAndPendingDeletes(t *testing.T) {
	pipe(t, previewOf(), "explain").exits(0).says("nothing is replaced or deleted", "--state")
	pending := filepath.Join(repository, "fixtures", "pending-delete", "state.json")
	pipe(t, previewOf(), "explain", "--state", pending).exits(1).says("pending-delete: real", "a-1111111, a-2222222")
	pipe(t, []byte(`{"diagnostics":[{"severity":"error","message":"boom"}]}`), "explain").
		exits(2).says("the preview failed", "boom")
	pipe(t, []byte(`{"sequence":0,"preludeEvent":{}}`), "explain", "--state", pending).
		exits(2).says("cut short", "not be the whole plan")
	const newOp = `{"steps":[{"op":"teleport","urn":"urn:pulumi:dev::shop::a:b:C::c"}],"changeSummary":{"%s":1}}`
	pipe(t, fmt.Appendf(nil, newOp, "teleport"), "explain").exits(0)
	pipe(t, fmt.Appendf(nil, newOp, "replace"), "explain").refuses("unknown op")
	pipe(t, read(t, pending), "explain").refuses("this is a state")
	lostNames := filepath.Join(repository, "fixtures", "previews", "lost-names.preview.json")
	run(t, "explain", lostNames, "--state", pending, "--format", "json").exits(2)
}

func TestAPreviewIsEvidenceOnlyForAGeneratedNameOfTheSameObject(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	r := s.Custom("acme:index:Queue", "jobs", "1", object{}, object{"queueName": "prod_jobs_x7"})
	export := s.Export()
	with := func(change func(old, planned *statetest.Resource)) int {
		old, planned := s.Copy(r), s.Copy(r)
		planned.Inputs = object{"queueName": "prod_jobs_q2"}
		change(old, planned)
		write(t, "preview.json", previewOf(replaceStep(old, planned, "queueName")))
		return len(findings(t, export, "--preview", "preview.json"))
	}
	same(t, "another object", with(func(old, _ *statetest.Resource) { old.ID = "2" }), 0)
	setByProgram := func(_, planned *statetest.Resource) { statetest.Depend(planned, "queueName") }
	same(t, "a name that the program sets", with(setByProgram), 0)
	generated := func(old, _ *statetest.Resource) { old.Outputs = object{"queueName": "[secret]"} }
	same(t, "a generated name", with(generated), 1)
	restored := resources(t, edited(t, export, "fix", "--preview", "preview.json"))[2]
	same(t, "the restored name", restored.Inputs["queueName"], any("prod_jobs_x7"))
}
