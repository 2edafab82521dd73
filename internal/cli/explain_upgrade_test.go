package cli

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// An upgrade is a database before and after its default provider goes from 5.57.0 to 6.0.0.
type upgrade struct {
	*statetest.State
	old, planned *statetest.Resource
}

func newUpgrade(inputs, stored, planned object) upgrade {
	s := statetest.New("dev")
	provider := s.Provider("aws", "default_5_57_0", wrapping("5.57.0", "5.57.0"))
	old := s.Custom("aws:index/rdsCluster:RdsCluster", "db", "db", inputs, stored)
	old.Provider = statetest.Reference(provider)
	next := withInputs(s, old, nil)
	next.Provider, next.Outputs = strings.Replace(old.Provider, "5_57_0", "6_0_0", 1), planned
	return upgrade{s, old, next}
}

func (u upgrade) explain(t *testing.T, reasons ...string) result {
	t.Helper()
	return pipe(t, previewOf(replaceStep(u.old, u.planned, reasons...)), "explain").exits(1)
}

func (r result) printsNoEdit() result {
	r.t.Helper()
	same(r.t, "an edit in "+r.stdout, strings.Contains(r.stdout, "stack-doctor edit"), false)
	return r
}

const bothVersions = "from version 5.57.0 to 6.0.0"

func TestAnUpgradeIsCuredOnlyWithValuesThatThePreviewShows(t *testing.T) {
	explain := func(stored, planned object) result {
		return newUpgrade(object{}, stored, planned).explain(t, "mode").says("provider-upgraded", bothVersions)
	}
	explain(object{}, object{"mode": "fast"}).says("state damage", "holds data", "--path outputs.mode --value fast")
	explain(object{"mode": ""}, object{"id": statetest.Unknown}).says("edit unset", "--path outputs.mode --write")
	for _, planned := range []object{nil, {"mode": statetest.Unknown}, {"mode": "[secret]"}} {
		explain(object{}, planned).says("uncertain", "--json VALUE", "the value that the object really has")
	}
	explain(object{"mode": "slow"}, object{"mode": "fast"}).printsNoEdit().says("uncertain", `"slow" => "fast"`)
	explain(object{"mode": "fast"}, object{"mode": "fast"}).printsNoEdit().says("It names mode")

	leak := newUpgrade(object{}, object{}, object{"password": "hunter2-hunter2"}).explain(t, "password")
	same(t, "the password is shown", strings.Contains(leak.says("--json VALUE").stdout, "hunter2"), false)
}

func TestAnUpgradeIsNotBlamedWhereAnInputMayChange(t *testing.T) {
	for name, is := range map[string]any{"changed": "b", "masked": "[secret]", "unknown": statetest.Unknown} {
		u := newUpgrade(object{"zone": "a"}, object{"zone": "a"}, object{"zone": is, "mode": "fast"})
		if u.planned.Inputs["zone"] = is; name == "masked" {
			u.old.Inputs["zone"] = is
		}
		u.explain(t, "mode", "zone").printsNoEdit().says("1. property-changed", bothVersions)
	}
	u := newUpgrade(object{}, object{}, object{"mode": "fast"})
	u.explain(t, "id").says("1. replace-flag", bothVersions)
	u.planned.Provider = u.old.Provider
	said := u.explain(t, "mode").says("1. property-changed", "new default", "--path outputs.mode --value fast").stdout
	same(t, "a version is named", strings.Contains(said, "version"), false)
}

func TestAChangedInputDoesNotHideWhatTheVersionMayDo(t *testing.T) {
	u := newUpgrade(object{"zone": "a"}, object{"zone": "a"}, object{"zone": "b", "mode": "fast"})
	u.planned.Inputs["zone"] = "b"
	u.explain(t, "mode", "zone").says("property-changed: real", "also names mode", "may not keep the resource")
	u.old.Inputs["zone"], u.planned.Inputs["zone"] = "[secret]", "[secret]"
	u.planned.Provider = strings.Replace(u.old.Provider, "5_57_0", "5_1_0", 1)
	u.explain(t, "zone").says("property-changed: uncertain", "5.1.0 (a downgrade)", "stay on version 5.57.0")
}

func TestARenameTellsOfAnUpgradeToo(t *testing.T) {
	u := newUpgrade(object{"zone": "a"}, object{}, nil)
	u.planned.URN += "-main"
	pipe(t, previewOf(createStep(u.planned), deleteStep(u.old)), "explain").says("1. renamed", bothVersions)
}

func TestTheVersionOfAnExplicitProviderComesFromItsStep(t *testing.T) {
	t.Chdir(t.TempDir())
	for op, inputs := range map[string][2]object{
		"update": {{"version": "5.57.0"}, {"version": "6.0.0"}},
		"same":   {wrapping("5.57.0", "1.0.0"), wrapping("6.0.0", "1.0.0")},
	} {
		u := newUpgrade(object{}, object{}, object{"mode": "fast"})
		provider := u.Provider("aws", "east", inputs[0])
		u.old.Provider, u.planned.Provider = statetest.Reference(provider), statetest.Reference(provider)
		own, replace := plainStep(op, provider), replaceStep(u.old, u.planned, "mode")
		own["newState"] = withInputs(u.State, provider, inputs[1])
		for _, input := range [][]byte{previewOf(own, replace), eventsOf(own, replace)} {
			pipe(t, input, "explain").says("1. provider-upgraded", bothVersions)
		}
		write(t, "state.json", u.Export())
		want := map[string]string{"update": "1. property-changed", "same": "only with --show-sames"}[op]
		pipe(t, previewOf(replace), "explain", "--state", "state.json").says(want)
	}
}

func TestADefaultProviderHasItsVersionInItsName(t *testing.T) {
	for name, want := range map[string]string{
		"default_6_0_0_alpha_2":                 "to 6.0.0-alpha.2.",
		"default_6_0_0_github_/api.example/dev": "to 6.0.0.",
		"default_5_57_0_github_/api.example":    "new default",
		"default":                               "new default",
	} {
		u := newUpgrade(object{}, object{}, object{"mode": "fast"})
		u.planned.Provider = strings.Replace(u.old.Provider, "default_5_57_0", name, 1)
		u.explain(t, "mode").says(want)
	}
}

func TestAnArgumentWithANewNameNeedsOneMatch(t *testing.T) {
	u := newUpgrade(object{"zone": "a"}, object{"zone": "a"}, nil)
	u.planned.Inputs = object{"place": "a"}
	u.explain(t, "place", "zone").says("from zone to place",
		"--path inputs.place --path outputs.place --value a", "--path inputs.zone --path outputs.zone --write")
	u.old.Inputs["label"] = "a"
	u.explain(t, "place").printsNoEdit().says(bothVersions)

	switches := newUpgrade(object{"logs": true}, object{"logs": true}, nil)
	switches.planned.Inputs = object{"encrypted": true}
	switches.explain(t, "encrypted").printsNoEdit()
}

func TestADiffShowsAnUpgradeButGetsNoEdit(t *testing.T) {
	diff := string(read(t, repository, "fixtures", "previews", "provider-upgraded.diff.txt"))
	pipe(t, []byte(diff), "explain").printsNoEdit().
		says("1. provider-upgraded: uncertain", "from version 3.1.0 to 4.3.0", "outputs.setSubjectKeyId")
	edited := strings.Replace(diff, "  validityPeriodHours: 87600", "~ validityPeriodHours: 87600 => 100", 1)
	pipe(t, []byte(edited), "explain").printsNoEdit().says("1. property-changed", "from version 3.1.0 to 4.3.0")
}
