// Package compat tests stack-doctor with an older Pulumi CLI, and its completion in real shells.
package compat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func withOldCLI(t *testing.T) *harness.Project {
	t.Helper()
	t.Parallel()
	p := harness.New(t, filepath.Dir(harness.Tool(t, "old-pulumi/bin/pulumi")))
	p.Pulumi("version").Says("3.125.0")
	p.Write("Pulumi.yaml", "name: shop\nruntime: fixed\n") // the YAML host needs a newer engine
	return p
}

func loseName(d *harness.Deployment) { d.Lose("role", "name") }

func TestTheLiveRoundTrip(t *testing.T) {
	p := withOldCLI(t)
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Damage(loseName)
	p.WantCauses("autoname-missing state-damage role > invoke")
	p.Doctor("scan", "--all-stacks").Exits(1).Says("1 error")
	p.Doctor("fix", "--stack", "dev", "--write", "--yes", "--verify").Exits(0).Says("2 before, 0 after")
	p.WantCauses()
	p.Doctor("edit", "rename", "--name", "role", "--to", "other", "--stack", "dev", "--write", "--yes", "--verify").
		Exits(1).Says("rolled back")
	p.WantPlan()
}

// Current CLIs no longer open the legacy layout.
func TestALegacyBackend(t *testing.T) {
	p := withOldCLI(t)
	p.Backend = t.TempDir()
	p.Env = append(p.Env, "PULUMI_BACKEND_URL=file://"+p.Backend, "PULUMI_DIY_BACKEND_LEGACY_LAYOUT=true")
	p.Pulumi("stack", "init", "dev")
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Damage(loseName)
	p.Doctor("scan", p.Backend).Exits(1).Says("1 state,", filepath.Join("stacks", "dev.json"))
	p.Doctor("history", p.Backend, "--stack", "dev").Exits(1).Says("1 update", "since the last update")
}

func TestCompletion(t *testing.T) {
	p := harness.New(t, filepath.Dir(harness.Tool(t, "shells/bin/zsh")))
	// Each of these completes the words in $LINE as its shell would, and prints the candidates.
	scripts := map[string]string{
		"bash": `source <(stack-doctor completion bash); COMP_WORDS=($LINE); ` +
			`COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _stack_doctor; echo "${COMPREPLY[@]}"`,
		"zsh": `autoload -U compinit; compinit -u -D; source <(stack-doctor completion zsh); ` +
			`compadd() { print -- ${(P)2} }; ` +
			`words=(${=LINE}); CURRENT=$#words; $_comps[stack-doctor]`,
		"fish": `stack-doctor completion fish | source; complete -C "$LINE"`,
	}
	for shell, script := range scripts {
		for line, want := range map[string]string{
			"ex": "explain", "edit rep": "reparent", "scan --fai": "--fail-on", "scan --format sa": "sarif",
			"fix --skip secret-n": "secret-null",
		} {
			got := p.Run("LINE=stack-doctor "+line, shell, "-c", script).Exits(0).Stdout
			if strings.TrimSpace(got) != want {
				t.Errorf("%s completes %q with %q, want %q", shell, line, got, want)
			}
		}
	}
	p.Must(os.WriteFile(filepath.Join(p.Dir, "state.json"), nil, 0o600))
	p.Run("LINE=stack-doctor scan sta", "fish", "-c", scripts["fish"]).Exits(0).Says("state.json")
}
