package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

var fixLive = []string{"fix", "--stack", "dev", "--write", "--yes"}

func damaged(t *testing.T) *harness.Project {
	t.Helper()
	p := deployed(t, roleAndUser+`
secret: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": hush}}}`)
	p.Damage(loseRoleName)
	return p
}

// intercept logs each call of pulumi, and runs a script before it, in which $n counts the calls and $real is the CLI.
func intercept(p *harness.Project, script string) {
	const shim = `#!/bin/sh
real=%q
echo "$*" >>calls.log
n=$(wc -l <calls.log)
%s
exec "$real" "$@"
`
	p.Write("shim/pulumi", fmt.Sprintf(shim,
		harness.Tool(p, "bin/pulumi"), script))
	p.Env = append(p.Env, "PATH="+filepath.Join(p.Dir, "shim")+":"+strings.TrimPrefix(p.Env[0], "PATH="))
}

func wantUnchanged(p *harness.Project, before string) {
	p.Helper()
	if p.Export() != before {
		p.Fatal("the stack has changed")
	}
}

func TestOnlyHarmlessCommandsRunAndTheBackupIsPrivate(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	intercept(p, "")
	p.Env = append(p.Env, "PULUMI_OPTION_SHOW_SECRETS=true") // it would put the secret into the backup
	p.Doctor(append(fixLive, "--verify")...).Exits(0).Says("read it back")
	var calls []string
	for line := range strings.Lines(p.Read("calls.log")) {
		line = strings.Replace(line, " --stack dev --non-interactive --color never", "", 1)
		calls = append(calls, strings.TrimSpace(line))
	}
	const preview = "preview --json --show-replacement-steps"
	const want = "stack export; " + preview + "; stack export; stack import; stack export; " + preview
	if got := strings.Join(calls, "; "); got != want {
		t.Errorf("the calls are %q, want %q", got, want)
	}
	backups, _ := filepath.Glob(filepath.Join(p.Dir, "stack-shop-dev.json.*.bak"))
	if len(backups) != 1 || p.Read(filepath.Base(backups[0])) != before {
		t.Fatalf("the backups are %q, want one with the old state", backups)
	}
	if info, _ := os.Stat(backups[0]); info.Mode().Perm() != 0o600 {
		t.Errorf("the backup's mode is %v", info.Mode())
	}
}

func TestAConcurrentChangeIsNotOverwritten(t *testing.T) {
	p := damaged(t)
	intercept(p, `[ "$n" = 2 ] && "$real" state protect --all --yes >/dev/null`)
	p.Doctor(fixLive...).Exits(2).Says("changed while stack-doctor was working", "Nothing was imported")
	p.Doctor("list", "--stack", "dev").Exits(0).Says("protect")
	p.Doctor("scan", "--stack", "dev").Exits(1)
}

func lock(p *harness.Project, since time.Time) {
	dir := filepath.Join(p.Backend, ".pulumi", "locks", "organization", "shop", "dev")
	p.Must(os.MkdirAll(dir, 0o700))
	holder := statetest.Map{"pid": 1, "username": "ci", "hostname": "runner", "timestamp": since}
	p.Must(os.WriteFile(filepath.Join(dir, "1.json"), statetest.Encode(holder), 0o600))
}

func TestTroubleGivesAClearMessageAndLosesNothing(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	with := func(variable string) harness.Result {
		return p.Run(append([]string{variable, harness.Tool(t, "bin/stack-doctor")}, fixLive...)...).Exits(2)
	}
	with("PATH=/nonexistent").Says("the pulumi CLI is not on the PATH")
	with("PULUMI_CONFIG_PASSPHRASE=wrong").Says("is not this stack's", "Nothing was imported")
	p.Doctor("scan", "--stack", "nope").Exits(2).Says("no stack named", "pulumi stack ls")
	lock(p, time.Now())
	p.Doctor(fixLive...).Exits(2).Says("holds the stack's lock", "`pulumi cancel --stack dev`", "Nothing was imported")
	wantUnchanged(p, before)
}

func TestPendingOperationsAreOnlyDroppedOnRequest(t *testing.T) {
	p := damaged(t)
	// Import discards them, so they have to be put into the backend's own file.
	withPending := p.Edited(func(d *harness.Deployment) {
		creating := statetest.Resource{
			URN: "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::logs", Custom: true, Type: statetest.Bucket,
			Inputs: statetest.Map{"bucket": "logs-1234abc"},
		}
		d.PendingOperations = []apitype.OperationV2{{Type: apitype.OperationTypeCreating, Resource: creating}}
	})
	p.Must(os.WriteFile(p.Checkpoint(), statetest.Checkpoint("organization/shop/dev", []byte(withPending)), 0o600))
	before := p.Export()
	p.Doctor(fixLive...).Exits(2).Says("logs-1234abc", "pulumi import", "--drop-pending")
	wantUnchanged(p, before)
	p.Doctor(append(fixLive, "--drop-pending")...).Exits(0).Says("no rollback brings them back")
	if strings.Contains(p.Export(), "pending_operations") {
		t.Error("import kept the pending operation")
	}
	p.WantPlan()
}

func TestAChangeThatBringsAReplacementIsRolledBack(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Write("before.json", p.Export())
	p.Doctor("edit", "rename", "--name", "role", "--to", "other", "--stack", "dev", "--write", "--yes", "--verify").
		Exits(1).Says("new: delete urn:pulumi:dev::shop::aws:iam/role:Role::other", "rolled back")
	p.Write("after.json", p.Export())
	p.Doctor("diff", "before.json", "after.json").Exits(0)
	p.WantPlan()
}

func TestARefusedStateIsRepairedWithoutAFirstPreview(t *testing.T) {
	p := deployed(t, nested)
	p.Damage(func(d *harness.Deployment) { d.Drop("inner") })
	p.Program(strings.Replace(nested, `Role"}`, `Role", properties: {path: /moved}}`, 1))
	p.Doctor(append(fixLive, "--verify")...).Exits(0).
		Says("first preview cannot run", "no rollback", "now replaces or deletes 2 resources")
	p.Doctor("scan", "--stack", "dev").Exits(0)
}

func TestInterruptLosesNothing(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	intercept(p, `[ "$1" = preview ] && kill -INT "$PPID"`)
	p.Doctor(append(fixLive, "--verify")...).Exits(2).Says("interrupted; nothing was changed")
	wantUnchanged(p, before)

	intercept(p, `[ "$2" = import ] && kill -INT "$PPID"`)
	p.Doctor(append(fixLive, "--verify")...).Exits(2).Says("imported, but not verified")
	p.WantPlan()
}

func TestOnATerminalItAsksAndShowsProgressAndColour(t *testing.T) {
	p := damaged(t)
	onTerminal := func(answer string, variables ...string) (string, int) {
		cmd := p.Command(append(variables, "stack-doctor", "fix", "--stack", "dev", "--write")...)
		terminal, err := pty.Start(cmd)
		p.Must(err)
		var screen bytes.Buffer
		var copying sync.WaitGroup
		copying.Go(func() { _, _ = io.Copy(&screen, terminal) }) // it ends with an error when the command does
		_, err = io.WriteString(terminal, answer)
		p.Must(err)
		_ = cmd.Wait() // the exit code is returned
		copying.Wait()
		p.Must(terminal.Close())
		return screen.String(), cmd.ProcessState.ExitCode()
	}
	const green = "\x1b[32m"
	before := p.Export()
	screen, code := onTerminal("n\n", "NO_COLOR=1")
	warnsAndAsks := strings.Contains(screen, "would be lost") && strings.Contains(screen, "[y/N]")
	if code != 2 || !warnsAndAsks || strings.Contains(screen, green) {
		t.Fatalf("exit %d after no:\n%s", code, screen)
	}
	wantUnchanged(p, before)
	screen, code = onTerminal("yes\n")
	if code != 0 || !strings.Contains(screen, "s] pulumi stack import") || !strings.Contains(screen, green) {
		t.Fatalf("exit %d after yes:\n%s", code, screen)
	}
	p.WantPlan()
}

func TestAFleetAndAHistoryThatTheCLIWrote(t *testing.T) {
	p := deployed(t, roleAndUser+"\n"+`assets: {type: "aws:s3/bucket:Bucket"}`)
	p.Pulumi("refresh", "--yes", "--skip-preview")
	p.Damage(loseRoleName)
	p.Pulumi("refresh", "--yes", "--skip-preview") // the first update to record the damage
	p.Program(roleAndUser)
	p.Pulumi("state", "delete", "--yes", "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::assets")
	p.Pulumi("stack", "init", "empty")
	p.Pulumi("stack", "init", "prod")
	p.Run("PULUMI_DIY_BACKEND_GZIP=true", "pulumi", "up", "--yes", "--skip-preview").Exits(0)
	p.Pulumi("stack", "select", "dev")
	lock(p, time.Now().Add(-48*time.Hour))

	type finding struct{ Check string }
	for _, args := range [][]string{{p.Backend}, {filepath.Join(p.Backend, ".pulumi")}, {"--all-stacks"}} {
		var report struct {
			States []struct {
				Source   string
				Findings []finding
			}
		}
		scanned := p.Doctor(append([]string{"scan", "--format", "json"}, args...)...).Exits(1)
		p.Must(json.Unmarshal([]byte(scanned.Stdout), &report))
		got := ""
		for _, state := range report.States {
			isUnversioned := func(f finding) bool { return f.Check == "provider-unversioned" } // as YAML leaves it
			got += fmt.Sprint(filepath.Base(state.Source), slices.DeleteFunc(state.Findings, isUnversioned), " ")
		}
		want := "dev.json[{autoname-missing} {lock-stale}] empty.json[] prod.json.gz[] "
		if args[0] == "--all-stacks" {
			want = "stack dev[{autoname-missing} {lock-stale}] stack empty[] stack prod[] "
		}
		if got != want {
			t.Errorf("scan %s gives %q, want %q", args, got, want)
		}
	}
	p.Doctor("scan", p.Backend).Exits(1).Says("shop/empty 0 0 0 0 healthy", "ci@runner")
	p.Pulumi("cancel", "--yes")

	var history struct {
		LastHealthy string
		Updates     []struct {
			Checkpoint, Kind, CLIVersion string
			Introduced                   []struct{ Check string }
			Dropped, Commands            []string
		}
	}
	listed := p.Doctor("history", p.Backend, "--stack", "dev", "--format", "json").Exits(1)
	p.Must(json.Unmarshal([]byte(listed.Stdout), &history))
	var got []string
	for _, u := range history.Updates {
		got = append(got, fmt.Sprint(u.Kind, " ", u.CLIVersion, u.Introduced, len(u.Dropped)))
	}
	const want = "update v3.277.0[] 0; refresh v3.277.0[] 0; refresh v3.277.0[{autoname-missing}] 0; " +
		"current v3.277.0[] 1"
	if strings.Join(got, "; ") != want || history.LastHealthy != history.Updates[1].Checkpoint {
		t.Fatalf("the history is %q, last healthy at %s; want %q", got, history.LastHealthy, want)
	}
	p.Doctor("history", p.Backend, "--stack", "shop/dev").Exits(1).
		Says("brought in error autoname-missing", "dropped urn:", "last healthy checkpoint")
	p.Follow(history.Updates[2].Commands[0] + " --write")
	p.Follow(history.Updates[3].Commands[0] + " --write")
	p.WantPlan("delete assets")
}
