package doctor_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

const deltaKey = "__pulumi_raw_state_delta"

// e2e/oracle holds the rule to the bridge's own code. These are the cases that the bridge cannot be asked about.
func TestDeltas(t *testing.T) {
	withDelta := func(delta object, value any) func(builder) {
		whole := object{"obj": object{"ps": object{"rule": delta}}}
		return one(unknown, "r", nil, object{"rule": value, deltaKey: whole})
	}
	list, encrypted := object{"arr": object{}}, statetest.Ciphertext("x")
	check(t, []scenario{
		{"a misfit", withDelta(list, "text"), "warning delta-misfit outputs.rule review"},
		{"a misfit below", withDelta(list, []object{{}}), "warning delta-misfit outputs.rule review"},
		{"an encrypted output", withDelta(list, encrypted), ""},
		{"an encrypted delta", withDelta(encrypted, object{}), ""},
		{"all of it encrypted", one(unknown, "r", nil, object{"rule": object{}, deltaKey: encrypted}), ""},
		{"an unknown output", withDelta(list, statetest.Unknown), "warning unknown-value outputs.rule none"},
		{"no delta", one(unknown, "r", nil, object{"rule": object{}}), ""},
	})
}

func TestAMisfitShowsNoKeyOfASecret(t *testing.T) {
	outputs := object{"rule": statetest.Plaintext(object{"hush": object{}}),
		deltaKey: object{"obj": object{"ps": object{"rule": object{"map": object{}}}}}}
	f, _ := findingOf(t, "delta-misfit", one(unknown, "r", nil, outputs), doctor.Options{})
	if strings.Contains(f.Message+f.Path, "hush") {
		t.Errorf("%s: %s", f.Path, f.Message)
	}
}

func TestLocalPaths(t *testing.T) {
	dynamic := func(module string) func(builder) {
		code := object{"__provider": `exports.handler = require("` + module + `");`}
		return one("pulumi-nodejs:dynamic:Resource", "r", code, code)
	}
	asset := object{sig.Key: sig.AssetSig, "hash": "0a1b", "path": "/tmp/build/site.html"}
	stored := func(output any) func(builder) {
		return one(unknown, "r", object{"source": asset}, object{"source": output})
	}
	const inCode, fixable = "warning local-path outputs.__provider none", "warning local-path outputs.source review"
	check(t, []scenario{
		{"a home folder", dynamic("/home/dev/shop/kiln.js"), inCode},
		{"Windows", dynamic(`C:\\shop\\kiln.js`), inCode},
		{"pnpm", dynamic(".pnpm/kiln@1.0.0/node_modules/kiln/x.js"), inCode},
		{"a package", dynamic("@acme/kiln/x.js"), ""},
		{"a file of the project", dynamic("./kiln.js"), ""},

		{"Linux", stored("/tmp/pulumi-asset-0a1b"), fixable},
		{"macOS", stored("/var/folders/xy/T/pulumi-asset-0a1b"), fixable},
		{"a runner", stored(`D:\a\_work\pulumi-asset-0a1b`), fixable},
		{"other content", stored("/tmp/pulumi-asset-ffff"), "warning local-path outputs.source none"},
		{"in a block", one(unknown, "r", object{"code": []object{{"zip": asset}}},
			object{"code": []object{{"zip": "/tmp/pulumi-asset-0a1b"}}}),
			"warning local-path outputs.code[0].zip review"},
		{"the asset", stored(asset), ""},
		{"the program's own path", stored("/tmp/build/site.html"), ""},
		{"a key in the cloud", stored("/site/index.html"), ""},
		{"a path that was given", one(unknown, "r", object{"source": "/tmp/x"}, object{"source": "/tmp/x"}), ""},
	})
}

func TestSeveralFixesCanDropOneDelta(t *testing.T) {
	asset := object{sig.Key: sig.AssetSig, "hash": "0a1b", "text": "x"}
	const file = "/tmp/pulumi-asset-0a1b"
	s := statetest.New("dev")
	s.Custom(unknown, "r", "1", object{"a": asset, "b": asset},
		object{"a": file, "b": file, "c": object{}, deltaKey: object{"obj": object{}}})
	st, err := state.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	result, err := repair.Fix(st, repair.Options{IncludeReview: true})
	if err != nil {
		t.Fatal(err)
	}
	if left := doctor.Scan(result.State, doctor.Options{}); len(left) > 0 {
		t.Errorf("the repair leaves %+v", left)
	}
}

func TestProvidersWithoutAVersion(t *testing.T) {
	for typ, want := range map[string]bool{unknown: true, "pulumi-nodejs:dynamic:Resource": false} {
		s := statetest.New("dev")
		s.Provider("unused", "default", nil)
		s.Provider(snapshot.PackageOf(typ), "default", nil)
		s.Custom(typ, "r", "1", nil, nil)
		if got := checksOf(t, s, func(*apitype.DeploymentV3) {}); (got == unversioned) != want || !want && got != "" {
			t.Errorf("%s: got %q", typ, got)
		}
	}
}

// checksOf returns the checks that find something in a state, after a change to its sections.
func checksOf(t *testing.T, s builder, change func(*apitype.DeploymentV3)) (ids string) {
	t.Helper()
	var export struct {
		Version    int                  `json:"version"`
		Deployment apitype.DeploymentV3 `json:"deployment"`
	}
	if err := json.Unmarshal(s.Export(), &export); err != nil {
		t.Fatal(err)
	}
	change(&export.Deployment)
	st, err := state.Parse(statetest.Encode(export))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range doctor.Scan(st, doctor.Options{}) {
		ids += f.Check
	}
	return ids
}

func TestExtensions(t *testing.T) {
	s := statetest.New("dev")
	s.Role(s.Root(), "r").ExtensionRef = "a.b"
	for key, want := range map[apitype.ExtensionRef]string{"a.b": "", "other": "extension-missing"} {
		got := checksOf(t, s, func(d *apitype.DeploymentV3) {
			d.Extensions = map[apitype.ExtensionRef]apitype.Extension{key: {}}
		})
		if got != want {
			t.Errorf("with the extension %s: got %q, want %q", key, got, want)
		}
	}
}

func TestTheKeyOfAnotherStack(t *testing.T) {
	const foreign = "secret-key-foreign"
	for _, c := range []struct {
		project, stack string
		note           object
		want           string
	}{
		{"shop", "dev", statetest.Ciphertext("x"), ""},
		{"shop", "staging", statetest.Ciphertext("x"), foreign},
		{"store", "dev", statetest.Ciphertext("x"), foreign},
		{"store", "dev", statetest.Plaintext("x"), "secret-plaintext"},
		{"store", "dev", nil, ""},
	} {
		s := statetest.New("dev")
		s.Role(s.Root(), "r").Outputs["note"] = c.note
		got := checksOf(t, s, func(d *apitype.DeploymentV3) {
			key := statetest.Encode(object{"owner": "acme", "project": c.project, "stack": c.stack})
			d.SecretsProviders = &apitype.SecretsProvidersV1{Type: "service", State: key}
		})
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
