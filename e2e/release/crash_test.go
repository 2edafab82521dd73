package release

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func withLostNames(count int) (healthy, damaged string) {
	s := statetest.New("dev")
	for i := range count {
		s.Role(s.Root(), fmt.Sprint("r", i))
	}
	healthy = string(s.Export())
	for _, r := range s.Resources[2:] {
		statetest.LoseName(r)
	}
	return healthy, string(s.Export())
}

// A limit on the size of files fails a write partway, as a full disk does.
func TestAFullDiskLeavesTheOriginalWhole(t *testing.T) {
	p := harness.New(t)
	_, damaged := withLostNames(100)
	p.Write("state.json", damaged)
	const block = 512
	for blocks, cause := range map[int]string{1: "saving a backup", len(damaged)/block + 1: "writing state.json"} {
		p.Run("sh", "-c", fmt.Sprint("ulimit -f ", blocks, "; exec stack-doctor fix --write")).Exits(2).
			Says(cause, "unchanged")
		leftovers, _ := filepath.Glob(filepath.Join(p.Dir, ".stack-doctor-*"))
		if p.Read("state.json") != damaged || leftovers != nil {
			t.Errorf("after a failure in %s the state has changed, or these are left: %q", cause, leftovers)
		}
	}
}

func TestAKillLeavesTheOriginalOrTheResultWithItsBackup(t *testing.T) {
	p := harness.New(t)
	healthy, damaged := withLostNames(2000)
	// The kill comes later each time, until the command gets to finish.
	for delay, finished := time.Duration(0), false; !finished; delay += time.Millisecond + delay/20 {
		p.Write("state.json", damaged)
		cmd := p.Command("stack-doctor", "fix", "--write")
		p.Must(cmd.Start())
		kill := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		finished = cmd.Wait() == nil || cmd.ProcessState.Exited()
		kill.Stop()
		backups, _ := filepath.Glob(filepath.Join(p.Dir, "*.bak"))
		for _, backup := range backups {
			if p.Read(filepath.Base(backup)) != damaged {
				t.Fatalf("after %v, %s is not whole", delay, backup)
			}
		}
		if now := p.Read("state.json"); (now != damaged || finished) && (now != healthy || backups == nil) {
			t.Fatalf("after %v, the state is neither the original nor the result with a backup", delay)
		}
	}
}

func TestEditsAtOnceAreNeverLost(t *testing.T) {
	p := harness.New(t)
	healthy, _ := withLostNames(50)
	for range 20 {
		p.Write("state.json", healthy)
		edits := make([]*exec.Cmd, 4)
		for i := range edits {
			path := fmt.Sprint("inputs.key", i)
			edits[i] = p.Command("stack-doctor", "edit", "set", "--name", "r0", "--path", path, "--value", "x",
				"--write")
			p.Must(edits[i].Start())
		}
		failures := make([]error, len(edits))
		for i, edit := range edits {
			failures[i] = edit.Wait()
		}
		for i, err := range failures {
			if kept := strings.Contains(p.Read("state.json"), fmt.Sprint("key", i)); kept != (err == nil) {
				t.Fatalf("edit %d ended with %v, and is in the file: %v", i, err, kept)
			}
		}
	}
}
