package autoname

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type object = statetest.Map

const (
	role        = statetest.Role
	thing       = "acme:index:Thing" // in no catalog
	service     = "kubernetes:core/v1:Service"
	network     = "google-native:compute/v1:Network"
	wrappedRole = "aws:index/iamRole:IamRole"
	realName    = "web-1a2b3c4d"
	newName     = "web-5e6f7a8b"
)

func named(name string) object    { return object{"name": name} }
func listed(name string) object   { return object{"name": name, "__defaults": []string{"name"}} }
func unlisted(name string) object { return object{"name": name, "__defaults": []string{}} }
func unmarked(name string) object { return object{"metadata": named(name)} }

func marked(name string) object {
	return object{"metadata": object{"name": name, "annotations": object{Annotation: "true"}}}
}

func with(properties object, key string, value object) object {
	properties[key] = value
	return properties
}

func stale(v Verdict) Verdict {
	v.Stale = true
	return v
}

// parse returns the state, and its last entry.
func parse(t *testing.T, s *statetest.State) (*snapshot.Snapshot, *snapshot.Resource) {
	t.Helper()
	parsed, err := snapshot.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	return parsed, parsed.Resources[len(parsed.Resources)-1]
}

// stateOf returns a state with one resource, whose logical name is web.
func stateOf(t *testing.T, typ string, inputs, outputs object) (*snapshot.Snapshot, *snapshot.Resource) {
	t.Helper()
	s := statetest.New("dev")
	s.Custom(typ, "web", "1", inputs, outputs)
	return parse(t, s)
}

func onlyName(t *testing.T, s *snapshot.Snapshot, hints Hints) *Name {
	t.Helper()
	names := Find(s, hints)
	if len(names) != 1 {
		t.Fatalf("found %d names", len(names))
	}
	return names[0]
}

func TestVerdictsOnAState(t *testing.T) {
	const inputsCopy = snapshot.InputsCopy
	for name, c := range map[string]struct {
		typ             string
		inputs, outputs object
		want            Verdict
	}{
		"catalogued":      {role, nil, named(realName), lost(Missing, Certain, Catalogued)},
		"another pattern": {role, nil, named("prod-web"), lost(Missing, Doubtful, UsuallyAutonamed)},
		"no output":       {role, nil, nil, notLost(NoName)},
		"unknown output":  {role, nil, named(statetest.Unknown), notLost(NoName)},
		"verbatim":        {role, nil, named("web"), notLost(NotRandom)},
		"exact":           {thing, nil, named(realName), lost(Missing, Certain, ExactShape)},
		"no separator":    {thing, nil, named("web1a2b3c4"), lost(Missing, Doubtful, LooksGenerated)},
		"repeated":        {thing, object{"thingId": realName}, named(realName), notLost(RepeatsAnother)},
		"never an input":  {thing, nil, with(named(realName), inputsCopy, object{"size": 1}), notLost(NeverAnInput)},
		"once an input":   {thing, nil, object{inputsCopy: named(realName)}, lost(Missing, Certain, ShownByState)},

		"unlisted":        {role, unlisted(realName), named(realName), lost(Unlisted, Doubtful, LooksGenerated)},
		"chosen":          {role, unlisted("chosen"), named("chosen"), notLost(NotGenerated)},
		"stale":           {role, listed(newName), named(realName), stale(notLost(Intact))},
		"stale, unlisted": {role, unlisted(newName), named(realName), stale(lost(Unlisted, Doubtful, LooksGenerated))},
		"another case":    {role, listed("WEB-1a2b3c4d"), named(realName), notLost(Intact)},
		"a new bridge": {
			role, unlisted(realName), with(named(realName), snapshot.RawStateDelta, object{}),
			lost(Unlisted, Harmless, ReusedAnyway),
		},

		"a chosen name":    {service, unmarked("chosen"), unmarked("chosen"), notLost(NotGenerated)},
		"an intact object": {service, marked(realName), marked(realName), notLost(Intact)},
		"an object's name": {service, nil, marked("any"), lost(Missing, Certain, Annotated)},
		"a live mark":      {service, unmarked(realName), marked(realName), lost(Unmarked, Doubtful, LooksGenerated)},
		"a copied annotation": {
			service, unmarked(realName), with(marked(realName), inputsCopy, marked(realName)),
			lost(Unmarked, Certain, Annotated),
		},
		"an imported object": {
			service, unmarked(realName), with(marked(realName), inputsCopy, unmarked(realName)), notLost(NotGenerated),
		},
		"secret annotations": {
			service, object{"metadata": with(named(realName), "annotations", statetest.Ciphertext("x"))},
			marked(realName), notLost(HiddenMark),
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := stateOf(t, c.typ, c.inputs, c.outputs)
			if got := onlyName(t, s, Hints{}).Verdict; got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestVerdictsThatDependOnOtherEntries(t *testing.T) {
	for want, build := range map[Reason]func(*statetest.State){
		NamesAnother: func(s *statetest.State) {
			s.Custom(role, "web", "1", listed(realName), named(realName))
			s.Custom(thing, "web", "2", nil, named(realName))
		},
		SetByProgram: func(s *statetest.State) {
			source := s.Role(s.Root(), "source")
			statetest.Depend(s.Custom(role, "web", "2", unlisted(realName), named(realName)), "name", source)
		},
		ShownByState: func(s *statetest.State) {
			s.Custom(thing, "api", "1", listed("api-1a2b3c4"), named("api-1a2b3c4"))
			s.Custom(thing, "web", "2", nil, named(realName))
		},
		OtherVersion: func(s *statetest.State) {
			s.Provider("gcp", "default", object{"version": "7.0.0"})
			s.Custom("gcp:serviceaccount/account:Account", "web", "1", nil, object{"accountId": "chosen"})
		},
	} {
		t.Run(string(want), func(t *testing.T) {
			s := statetest.New("dev")
			build(s)
			parsed, _ := parse(t, s)
			if got := onlyName(t, parsed, Hints{}).Verdict; got.Reason != want {
				t.Errorf("got %+v", got)
			}
		})
	}
}

// A fault in a preview must get the same verdict from the state, once that has the preview as a hint.
func TestVerdictsOnAStep(t *testing.T) {
	previewed := func(loss Loss) Verdict { return lost(loss, Certain, Previewed) }
	for name, c := range map[string]struct {
		typ                      string
		inputs, outputs, planned object
		want                     Verdict
	}{
		"missing":  {role, nil, named("prod-web"), listed(newName), previewed(Missing)},
		"unlisted": {role, unlisted(realName), named(realName), listed(newName), previewed(Unlisted)},
		"unmarked": {service, unmarked(realName), unmarked(realName), marked(newName), previewed(Unmarked)},
		"stale":    {role, listed(newName), named(realName), listed(newName), stale(notLost(Intact))},
		"no marker": {
			network, named(realName), named(realName), object{"name": newName, googleMarker: true}, previewed(Unmarked),
		},
		"wrapped":       {wrappedRole, nil, named(realName), named(newName), previewed(Missing)},
		"now chosen":    {role, nil, named(realName), unlisted("chosen"), notLost(NotGenerated)},
		"once chosen":   {role, unlisted("chosen"), named("chosen"), listed(newName), notLost(NotGenerated)},
		"once a prefix": {role, object{"namePrefix": "web-"}, named(realName), listed(newName), notLost(FromPrefix)},
	} {
		t.Run(name, func(t *testing.T) {
			s, old := stateOf(t, c.typ, c.inputs, c.outputs)
			_, planned := stateOf(t, c.typ, c.planned, nil)
			path := property.Keys("name")
			if c.typ == service {
				path = objectName
			}
			if got := (Step{Old: old, New: planned}).Judge(path); got != c.want {
				t.Errorf("the step gives %+v, want %+v", got, c.want)
			}
			if !c.want.IsFaulty() {
				return
			}
			hints := Hints{Regenerated: map[string][]string{string(old.URN): {Key(old, path)}}}
			if got := onlyName(t, s, hints).Verdict; got != c.want {
				t.Errorf("the state gives %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestAWrappedProviderGeneratesOnlyName(t *testing.T) {
	_, old := stateOf(t, wrappedRole, nil, object{"bucket": realName})
	_, planned := stateOf(t, wrappedRole, object{"bucket": newName}, nil)
	path := property.Keys("bucket")
	if (Step{Old: old, New: planned, FromEvents: true}).Judge(path).IsFaulty() || CanGenerate(planned, path) {
		t.Error("bucket is taken for a generated name")
	}
}

func TestRestore(t *testing.T) {
	secretAnnotations := object{"metadata": object{"annotations": statetest.Ciphertext("x")}}
	for name, c := range map[string]struct {
		typ             string
		inputs, outputs object
		edits           int
		mark            string
	}{
		"no __defaults":      {role, nil, named(realName), 1, ""},
		"__defaults":         {role, object{"__defaults": []string{}}, named(realName), 2, ""},
		"Kubernetes":         {service, nil, unmarked(realName), 2, Annotation},
		"secret annotations": {service, secretAnnotations, unmarked(realName), 0, ""},
		"Helm":               {"kubernetes:helm.sh/v3:Release", nil, object{"status": named(realName)}, 1, ""},
		"azure-native":       {"azure-native:storage:StorageAccount", nil, named(realName), 2, "__createBeforeDelete"},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := stateOf(t, c.typ, c.inputs, c.outputs)
			found := onlyName(t, s, Hints{})
			edits, mark := found.Restore()
			if found.Output.Text() != realName || len(edits) != c.edits || mark != c.mark {
				t.Errorf("restores %s with %d edits and the mark %q", found.Output.Raw, len(edits), mark)
			}
		})
	}
}
