// Package release tests what users get: the ways to install, the action, and SARIF that services accept.
package release

import (
	"archive/zip"
	"debug/elf"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("/usr/bin/env", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// doesTheMainJob repairs a real stack with the stack-doctor in dir.
func doesTheMainJob(t *testing.T, dir, version string) {
	t.Helper()
	p := harness.New(t, dir)
	if got := p.Doctor("--version").Exits(0).Stdout; got != "stack-doctor "+version+"\n" {
		t.Errorf("--version prints %q, want %s", got, version)
	}
	p.Deploy(`role: {type: "aws:iam/role:Role"}`)
	p.Damage(func(d *harness.Deployment) { d.Lose("role", "name") })
	p.Pulumi("stack", "export", "--file", "state.json")
	p.Doctor("scan", "state.json").Exits(1)
	p.Doctor("fix", "--write").Exits(0)
	p.Pulumi("stack", "import", "--file", "state.json")
	p.WantPlan()
}

func TestGoInstallFromAClone(t *testing.T) {
	// The clone is made of the working tree, so that it has what is not committed yet.
	clone, bin := t.TempDir(), t.TempDir()
	run(t, harness.Repository(), "sh", "-c",
		`git ls-files -z -co --exclude-standard | tar --null --ignore-failed-read -cf - -T - | tar -xf - -C "$0"`,
		clone)
	run(t, clone, "sh", "-c", "git init -q && git add . && "+
		"git -c user.name=test -c user.email=test@example.com commit -qm test && git tag v0.9.9")
	run(t, clone, "GOBIN="+bin, "go", "install", "-buildvcs=true", ".")
	doesTheMainJob(t, bin, "v0.9.9")
}

func TestDist(t *testing.T) {
	out, unpacked := t.TempDir(), t.TempDir()
	// Each further platform is a cold build of minutes; these two are the two kinds of archive.
	run(t, harness.Repository(), "make", "dist", "VERSION=v0.9.8", "DIST="+out,
		"PLATFORMS=windows/arm64 "+runtime.GOOS+"/"+runtime.GOARCH)
	if checked := run(t, out, "shasum", "-a", "256", "-c", "checksums.txt"); strings.Count(checked, ": OK") != 4 {
		t.Errorf("the checksums give:\n%s", checked)
	}
	windows, err := zip.OpenReader(filepath.Join(out, "stack-doctor_v0.9.8_windows_arm64.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = windows.Close() }()
	if _, err := windows.Open("stack-doctor.exe"); err != nil {
		t.Error(err)
	}
	run(t, unpacked, "tar", "-xzf",
		filepath.Join(out, "stack-doctor_v0.9.8_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	run(t, unpacked, "test", "-x", "scripts/pre-refresh-check.sh")
	if runtime.GOOS == "linux" {
		binary, err := elf.Open(filepath.Join(unpacked, "stack-doctor"))
		if err != nil || binary.Section(".interp") != nil {
			t.Errorf("the binary is not static: %v", err)
		}
	}
	doesTheMainJob(t, unpacked, "v0.9.8")
	run(t, out, "tar", "-tzf", "pulumi-tool-stack-doctor-v0.9.8-windows-arm64.tar.gz", "pulumi-tool-stack-doctor.exe")
	worksAsAPlugin(t, out, "v0.9.8")
}

// sarifSchema compiles the OASIS schema, from the copy that a Go module keeps in a constant.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	var module struct{ Dir string }
	downloaded := run(t, t.TempDir(), "go", "mod", "download", "-json", "github.com/owenrumney/go-sarif/v3@v3.3.1")
	if err := json.Unmarshal([]byte(downloaded), &module); err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(module.Dir, "pkg", "report", "v210", "sarif", "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.Split(string(source), "`")[1]))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	validate := func(text string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(document)
	}
	p := harness.New(t)
	p.Write("a broken: one.json", "{")
	p.Must(os.CopyFS(filepath.Join(p.Dir, "all fixtures"), os.DirFS(harness.Repository("fixtures"))))
	lostName := harness.Repository("fixtures", "autoname-missing", "state.json")
	sarif := p.Doctor("scan", "--format", "sarif", "all fixtures", "a broken: one.json", lostName).
		Exits(2).Says("all%20fixtures/shared-id/state.json", `"executionSuccessful": false`).Stdout
	causes := harness.Repository("internal", "released", "testdata", "causes.preview.json")
	for _, text := range []string{
		sarif, p.Doctor("scan", "--format", "sarif", "--stack", "dev").Exits(0).Stdout,
		p.Doctor("explain", "--format", "sarif", causes).Exits(1).Says(`"ruleId"`).Stdout,
		p.Doctor("explain", "--format", "sarif", strings.Replace(causes, "causes.", "failed.", 1)).Exits(2).Stdout,
	} {
		if err := validate(text); err != nil {
			t.Error(err)
		}
	}
	if validate(strings.Replace(sarif, `"level": "note"`, `"level": "info"`, 1)) == nil {
		t.Error("the schema accepts a wrong level")
	}
}
