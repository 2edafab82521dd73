package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestEachFixtureOfACauseGivesThatCause(t *testing.T) {
	t.Chdir(filepath.Join(repository, "fixtures", "previews", "causes"))
	want := map[string]string{
		"became-secret":       "property-changed audit",
		"component-to-custom": "component-changed gate",
		"destroy":             "destroy shop-dev > assets > invoke > role",
		"fixed-name":          "property-changed worker",
		"import-option":       "import-option worker",
		"made-in-apply":       "removed flour",
		"pending-replacement": "pending-replacement worker",
		"new-default":         "property-changed worker",
		"provider-upgraded":   "provider-upgraded ca",
		"provider-version":    "provider-changed default_0_0_8 > app",
		"protected":           "autoname-missing worker",
		"region-removed":      "provider-changed default > worker",
		"replace-flag":        "replace-flag gate",
	}
	same(t, "the fixtures", len(glob("*.preview.json")), len(want))
	for name, cause := range want {
		args := []string{"explain", name + ".preview.json"}
		if _, err := os.Stat(name + ".state.json"); err == nil {
			args = append(args, "--state", name+".state.json")
		}
		golden(t, name+".txt", run(t, args...).exits(1).stdout)
		report := run(t, append(args, "--format", "json")...)
		same(t, name, causes(report), cause)
		hasHazard := slices.Contains([]string{"fixed-name", "import-option", "replace-flag"}, name)
		same(t, "the hazard of "+name, raisesHazard(report), hasHazard)
	}
}

// withInputs returns a resource as a preview plans it. An input whose value is nil is removed.
func withInputs(s *statetest.State, r *statetest.Resource, inputs object) *statetest.Resource {
	planned := s.Copy(r)
	planned.ID, planned.Outputs, planned.Delete, planned.PendingReplacement = "", nil, false, false
	planned.Inputs = maps.Clone(r.Inputs)
	for key, value := range inputs {
		if planned.Inputs[key] = value; value == nil {
			delete(planned.Inputs, key)
		}
	}
	return planned
}

// deletedFirst returns a resource as a preview shows its old state in a replacement that deletes first.
func deletedFirst(s *statetest.State, r *statetest.Resource) *statetest.Resource {
	old := s.Copy(r)
	old.PendingReplacement = true
	return old
}

func plainStep(op string, r *statetest.Resource) object {
	return object{"op": op, "urn": r.URN, "oldState": r, "newState": r}
}

// eventsOf turns the steps of a digest into events, which have no links and no mark of a pending replacement.
func eventsOf(steps ...object) []byte {
	stateOf := func(value any) object {
		r, isSet := value.(*statetest.Resource)
		if !isSet {
			return nil
		}
		return object{
			"urn": r.URN, "type": r.Type, "custom": r.Custom, "id": r.ID, "delete": r.Delete, "parent": r.Parent,
			"provider": r.Provider, "inputs": r.Inputs, "outputs": r.Outputs,
		}
	}
	events := statetest.Encode(object{"preludeEvent": object{}})
	for _, step := range steps {
		kind := "resourcePreEvent"
		if step["isResult"] == true {
			kind = "resOutputsEvent"
		}
		events = append(events, statetest.Encode(object{kind: object{"metadata": object{
			"op": step["op"], "urn": step["urn"], "keys": step["replaceReasons"],
			"old": stateOf(step["oldState"]), "new": stateOf(step["newState"]),
		}}})...)
	}
	return append(events, statetest.Encode(object{"summaryEvent": object{"resourceChanges": object{"same": 2}}})...)
}

func causesIn(t *testing.T, input []byte, flags ...string) string {
	t.Helper()
	return causes(pipe(t, input, append([]string{"explain", "--format", "json"}, flags...)...))
}

func TestAReplacementThatDeletesFirstIsNotTakenForAPendingOne(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	root := s.Role(s.Root(), "root")
	user := s.Custom(statetest.Role, "user", "user", object{"target": root.ID}, nil)
	unlinked := withInputs(s, user, object{"target": "other"})
	statetest.Depend(user, "target", root)
	first := replaceStep(deletedFirst(s, root), withInputs(s, root, object{"path": "/x"}), "path")
	along := replaceStep(deletedFirst(s, user), withInputs(s, user, object{"target": statetest.Unknown}))
	same(t, "taken along", explained(t, first, along), "property-changed root > user")
	same(t, "by a link that is gone", explained(t, first, replaceStep(deletedFirst(s, user), unlinked)),
		"property-changed root > user")
	same(t, "with nothing to take it along", explained(t, along), "pending-replacement user")

	write(t, "state.json", s.Export())
	same(t, "a state without the mark", causesIn(t, previewOf(along), "--state", "state.json"), "unexplained user")
	root.PendingReplacement = true
	write(t, "state.json", s.Export())
	same(t, "a state with the mark", causesIn(t, previewOf(first), "--state", "state.json"), "pending-replacement root")
}

func TestEventsShowByTheirOrderWhatTheyDoNotState(t *testing.T) {
	s := statetest.New("dev")
	root, user := s.Role(s.Root(), "root"), s.Role(s.Root(), "user")
	changed := replaceStep(root, withInputs(s, root, object{"path": "/x"}), "path")
	create := func(r *statetest.Resource) object { return plainStep("create-replacement", r) }
	deleteFirst := func(r *statetest.Resource) object { return plainStep("delete-replaced", r) }
	explain := func(steps ...object) string { return causesIn(t, eventsOf(steps...)) }

	same(t, "no delete", explain(changed, create(root)), "pending-replacement root")
	same(t, "taken along",
		explain(deleteFirst(user), deleteFirst(root), changed, create(root), replaceStep(user, user), create(user)),
		"property-changed root > user")
	same(t, "never made again", explain(deleteFirst(user), deleteFirst(root), changed, create(root)),
		"property-changed root; removed user")
	same(t, "a trigger", explain(create(user), replaceStep(user, user)), "triggered user")
	same(t, "replaceWith", explain(create(root), changed, create(user), replaceStep(user, user, "replaceWith")),
		"property-changed root > user")

	aliased := withInputs(s, root, object{"path": "/x"})
	aliased.URN += "-new"
	underAlias := replaceStep(root, aliased, "path")
	underAlias["urn"] = aliased.URN
	same(t, "an alias", explain(deleteFirst(root), underAlias, create(aliased)), "property-changed root-new")

	user.Inputs["target"] = "arn:aws:iam::1:role/" + root.ID
	follows := replaceStep(user, withInputs(s, user, object{"target": statetest.Unknown}), "target")
	same(t, "a value that names its source", explain(create(root), changed, create(user), follows),
		"property-changed root > user")
	pipe(t, eventsOf(create(user), follows), "explain").says("property-changed: uncertain")
}

func TestARefreshAndADestroyAreToldFromARemoval(t *testing.T) {
	s := statetest.New("dev")
	root := s.Root()
	group := s.Add(root, "lab:index:Group", "group")
	a, b := s.Role(group, "a"), s.Role(root, "b")
	refresh := func(r *statetest.Resource) object { return plainStep("refresh", r) }
	for want, steps := range map[string][]object{
		"gone a":    {refresh(root), refresh(b), deleteStep(a)},
		"gone b":    {plainStep("same", root), deleteStep(b), refresh(a)},
		"removed a": {refresh(root), refresh(a), plainStep("same", root), deleteStep(a)},
		"removed b": {plainStep("same", root), refresh(a), deleteStep(b)},
		"destroy shop-dev > group > a > b": {
			refresh(root), refresh(a), deleteStep(a), deleteStep(group), deleteStep(b), deleteStep(root),
		},
	} {
		same(t, "the causes", explained(t, steps...), want)
	}
	found := deleteStep(a)
	found["isResult"] = true
	same(t, "events", causesIn(t, eventsOf(refresh(a), found)), "gone a")
	same(t, "events of an update", causesIn(t, eventsOf(refresh(a), deleteStep(a), found)), "removed a")

	targeted := object{"steps": []object{deleteStep(a)}, "duration": 1, "changeSummary": object{"delete": 1}}
	pipe(t, statetest.Encode(targeted), "explain").exits(1).says("gone: uncertain", "does delete the object")

	const rows = "\n -  aws:iam:Role a delete\n -  aws:iam:Role b delete\nResources:\n    - 2 to delete\n"
	for heading, want := range map[string]string{
		"refresh": "gone a; gone b", "destroy": "destroy stack > a > b", "update": "removed a; removed b",
	} {
		same(t, "the text of a "+heading, causesIn(t, []byte("Previewing "+heading+" (dev):"+rows)), want)
	}
}

func TestARemovalSpeaksOfApplyOnlyBesideUnknownValues(t *testing.T) {
	s := statetest.New("dev")
	a, b := s.Role(s.Root(), "a"), s.Role(s.Root(), "b")
	pipe(t, previewOf(plainStep("update", b), deleteStep(a)), "explain").says("inside an apply", "edit retain")
	same(t, "alone", strings.Contains(pipe(t, previewOf(deleteStep(a)), "explain").output(), "apply"), false)
	a.Protect = true
	same(t, "protected", strings.Contains(pipe(t, previewOf(deleteStep(a)), "explain").output(), "retain"), false)
}

func TestAStepThatPulumiWithholdsIsExplainedFromTheState(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	root, user := s.Role(s.Root(), "root"), s.Role(s.Root(), "user")
	refusal := `unable to replace resource "` + user.URN + `" as part of replacing "` + root.URN +
		`" as it is currently marked for protection. To unprotect the resource, remove the flag`
	digest := statetest.Encode(object{"diagnostics": []object{{"severity": "error", "message": refusal}}})
	same(t, "alone", causesIn(t, digest), "unexplained root > user")
	same(t, "Pulumi's advice", strings.Contains(pipe(t, digest, "explain").exits(1).output(), "unprotect"), false)

	root.Taint = true
	write(t, "state.json", s.Export())
	same(t, "a taint", causesIn(t, digest, "--state", "state.json"), "tainted root > user")
	root.Taint = false
	statetest.LoseName(root)
	write(t, "state.json", s.Export())
	same(t, "a lost name", causesIn(t, digest, "--state", "state.json"), "autoname-missing root > user")
}

func TestAChangedInputNamesWhereItComesFrom(t *testing.T) {
	s := statetest.New("dev")
	reference := s.Custom("pulumi:pulumi:StackReference", "net", "acme/net/prod", nil, nil)
	type change func(old, planned *statetest.Resource)
	const edited = "give it its old value in the program"
	tests := map[string]struct {
		change change
		want   string
	}{
		"a reference": {func(old, planned *statetest.Resource) {
			statetest.Depend(old, "target", reference)
			statetest.Depend(planned, "target", reference)
		}, "the stack reference net, which reads acme/net/prod"},
		"a new reference": {func(_, planned *statetest.Resource) {
			statetest.Depend(planned, "target", reference)
		}, edited},
		"the option": {func(old, _ *statetest.Resource) { old.ImportID = "r" }, "an import recorded it"},
		"the command": {
			func(old, _ *statetest.Resource) { old.Inputs["__defaults"] = []string{} }, "an import recorded it",
		},
		"set since the import": {func(old, _ *statetest.Resource) {
			old.ImportID = "r"
			statetest.Depend(old, "target")
		}, edited},
		"case":      {func(_, planned *statetest.Resource) { planned.Inputs["target"] = "ONE" }, "letter case"},
		"no secret": {func(old, _ *statetest.Resource) { old.Inputs["target"] = "[secret]" }, "only the secrecy"},
		"two secrets": {func(old, planned *statetest.Resource) {
			old.Inputs["target"], planned.Inputs["target"] = "[secret]", "[secret]"
		}, edited},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			old := s.Custom(statetest.Role, "r", "r", object{"target": "one"}, nil)
			planned := withInputs(s, old, object{"target": "two"})
			test.change(old, planned)
			report := pipe(t, previewOf(plainStep("read", reference), replaceStep(old, planned, "target")), "explain")
			same(t, "the usual advice", strings.Contains(report.says(test.want).output(), edited), test.want == edited)
		})
	}
}

func TestAnOldProvidersCredentialsAreNeitherShownNorOffered(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	r := s.Role(s.Root(), "r")
	provider := s.Provider("aws", "default_7_0_0", object{"region": "eu-west-1", "secretKey": "hunter2hunter2"})
	r.Provider = statetest.Reference(provider)
	planned := withInputs(s, r, nil)
	planned.Provider = string(provider.URN) + "::" + statetest.Unknown
	write(t, "state.json", s.Export())
	report := pipe(t, previewOf(replaceStep(r, planned, "provider")), "explain", "--state", "state.json")
	report.says(`had region "eu-west-1"`, "pulumi config set aws:region eu-west-1")
	same(t, "the key", strings.Contains(report.output(), "hunter2"), false)
	same(t, "the commands", strings.Count(report.output(), "config set"), 1)
}
