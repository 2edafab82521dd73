package cloud

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// recordProcesses notes the ID of each pulumi that is started from now on.
func (p project) recordProcesses() {
	p.Helper()
	p.Write("processes", "")
	p.Write("shim/pulumi", fmt.Sprintf("#!/bin/sh\necho $$ >>%q\nexec %q \"$@\"\n",
		filepath.Join(p.Dir, "processes"), harness.Tool(p, "bin/pulumi")))
	p.Env = append(p.Env, "PATH="+filepath.Join(p.Dir, "shim")+":"+strings.TrimPrefix(p.Env[0], "PATH="))
}

func (p project) wantNoProcessLeft() {
	p.Helper()
	ids := strings.Fields(p.Read("processes"))
	if len(ids) == 0 {
		p.Fatal("no pulumi was recorded")
	}
	for _, text := range ids {
		id, err := strconv.Atoi(text)
		p.Must(err)
		if err := syscall.Kill(id, 0); !errors.Is(err, syscall.ESRCH) {
			p.Errorf("pulumi still runs, as process %d", id)
		}
	}
	p.Write("processes", "")
}

func (p project) waitFor(what string, happened func() bool) {
	p.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("%s did not happen", what)
		}
	}
}

// A running repair is one whose import the service has accepted, and not yet ended.
type running struct {
	project
	process *os.Process
	ended   atomic.Bool
	code    int // once it has ended
}

func (p project) startRepair(faults Faults) *running {
	p.Helper()
	p.recordProcesses()
	p.service.Fail(faults)
	output, err := os.Create(filepath.Join(p.Dir, "output"))
	p.Must(err)
	defer func() { p.Must(output.Close()) }()
	cmd := p.Command("stack-doctor", "fix", "--stack", "dev", "--write", "--yes")
	cmd.Stdout, cmd.Stderr = output, output
	p.Must(cmd.Start())
	r := &running{project: p, process: cmd.Process}
	go func() {
		_ = cmd.Wait() // the exit code says it all
		r.code = cmd.ProcessState.ExitCode()
		r.ended.Store(true)
	}()
	p.Cleanup(func() {
		p.service.Settle() // which lets it end, if the test has failed
		p.waitFor("the end", r.ended.Load)
	})
	p.waitFor("a poll", func() bool { return p.service.Polls() > 0 })
	return r
}

// interrupt presses Ctrl-C for the first time, and waits for the answer.
func (r *running) interrupt() {
	r.Helper()
	r.Must(r.process.Signal(os.Interrupt))
	r.waitFor("the answer to Ctrl-C", func() bool { return strings.Contains(r.Read("output"), "Ctrl-C") })
}

func (r *running) wait(code int) harness.Result {
	r.Helper()
	r.waitFor("the end", r.ended.Load)
	r.wantNoProcessLeft()
	result := r.Run("cat", "output")
	result.Code = r.code
	return result.Exits(code)
}

func TestOneInterruptLetsTheImportFinish(t *testing.T) {
	p := damaged(t)
	repair := p.startRepair(Faults{ImportsWait: true})
	repair.interrupt()
	p.service.Settle()
	repair.wait(0).Says("read it back", "To undo")
	p.WantPlan()
}

// The CLI waits without end, and without a word, for an import that is slow or a service that is busy.
func TestTwoInterruptsEndTheWaitAndLeaveNoProcess(t *testing.T) {
	for name, status := range map[string]int{"slow": 0, "busy": http.StatusTooManyRequests} {
		t.Run(name, func(t *testing.T) {
			p := damaged(t)
			before := p.Export()
			repair := p.startRepair(Faults{PollStatus: status, ImportsWait: true})
			repair.interrupt()
			p.Must(repair.process.Signal(os.Interrupt))
			unsure := repair.wait(2).Says("may have happened")
			p.service.Settle()
			p.undo(unsure).Exits(0)
			p.wantState(before)
		})
	}
}
