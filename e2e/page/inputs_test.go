package page

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// render writes some files, runs a command among them, and returns the file of its page.
func render(t *testing.T, files map[string][]byte, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		check(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	command := exec.Command(harness.Tool(t, "bin/stack-doctor"), append(args, "--format", "html")...)
	command.Dir = dir
	html, err := command.Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && len(html) == 0 {
		t.Fatalf("%q: %s", args, exit.Stderr)
	} else if !exited {
		check(t, err)
	}
	used := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	t.Logf("%s: %d kB, in %v of processor time", args[0], len(html)/1000, used.Round(time.Millisecond))
	file := filepath.Join(dir, "page.html")
	check(t, os.WriteFile(file, html, 0o600))
	return file
}

// stack returns an export in which each of some roles has one fault.
func stack(name string, fault func(*statetest.State, *statetest.Resource), roles ...string) []byte {
	s := statetest.New(name)
	s.Role(s.Root(), name+"-sound")
	for _, role := range roles {
		fault(s, s.Role(s.Root(), role))
	}
	return s.Export()
}

func lostName(_ *statetest.State, role *statetest.Resource) { statetest.LoseName(role) }

func pendingDelete(s *statetest.State, role *statetest.Resource) {
	old := s.Copy(role)
	old.Delete, old.ID = true, "old-"+role.ID
}

func bothFaults(s *statetest.State, role *statetest.Resource) {
	statetest.LoseName(role)
	pendingDelete(s, s.Role(s.Root(), "replaced"))
}

func fleetPage(t *testing.T) string {
	return render(t, map[string][]byte{
		"cut.json":     stack("cut", nil)[:200],
		"prod.json":    stack("prod", lostName, "billing"),
		"qa.json":      stack("qa", lostName, "mailer"),
		"staging.json": stack("staging", pendingDelete, "worker"),
		"test.json":    stack("test", nil),
	}, "scan", ".")
}

func largeFleetPage(t *testing.T) string {
	files := map[string][]byte{}
	for i := range 1000 {
		name, fault := fmt.Sprintf("s%04d", i), lostName
		if i%2 == 1 {
			fault = pendingDelete
		}
		files[name+".json"] = stack(name, fault, name+"-a", name+"-b", name+"-c")
	}
	return render(t, files, "scan", ".")
}

func fixturePreviewPage(t *testing.T, name string) string {
	base := harness.Repository("fixtures", "previews", name)
	return render(t, nil, "explain", base+".preview.json", "--state", base+".state.json", "--fail-on", "data")
}

const markup = `</script></title></pre><img src=x onerror="window.ran=1"><script>window.ran=1</script>'&amp;`

// namedPages returns a scan and a preview of a resource with some name.
func namedPages(t *testing.T, name string) (scan, preview string) {
	s := statetest.New("dev")
	old := s.Custom(statetest.Bucket, name, "one", statetest.Map{"path": name}, nil)
	planned := s.Copy(old)
	planned.Inputs["path"] = "/other"
	step := statetest.Map{
		"op": "replace", "urn": old.URN, "oldState": old, "newState": planned, "replaceReasons": []string{"path"},
	}
	plan := statetest.Encode(statetest.Map{"steps": []statetest.Map{step}, "changeSummary": map[string]int{"same": 1}})
	return render(t, map[string][]byte{"<i>.json": stack("dev", pendingDelete, name)}, "scan", "."),
		render(t, map[string][]byte{"<i>.json": plan}, "explain", "<i>.json")
}

// allPages has each part that a page can have, and names too long for any line.
func allPages(t *testing.T) []string {
	scan, preview := namedPages(t, strings.Repeat("W", 150)+strings.Repeat("名", 30))
	return []string{
		fleetPage(t), scan, preview, fixturePreviewPage(t, "lost-names"), fixturePreviewPage(t, "updated-cluster"),
		render(t, nil, "explain", harness.Repository("fixtures", "errors", "full-bucket.log")),
	}
}
