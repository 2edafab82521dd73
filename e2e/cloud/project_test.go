package cloud

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const (
	dev     = Organization + "/shop/dev"
	secret  = "hush-hush"
	program = `
role: {type: "aws:iam/role:Role"}
invoke: {type: "aws:lambda/permission:Permission", properties: {target: "${role.name}"}}
vault: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": ` + secret + `}}}`
)

// A project is a harness.Project whose stack dev is in the mock, with secrets that the service encrypts.
type project struct {
	*harness.Project
	service *Service
}

func deployed(t *testing.T) project {
	t.Helper()
	t.Parallel()
	p := project{harness.New(t), Start(t)}
	p.Must(os.Remove(filepath.Join(p.Dir, "Pulumi.dev.yaml"))) // it has the salt of the file backend's stack
	p.Env = append(p.Env, p.service.Environment()...)
	p.Pulumi("stack", "init", "dev")
	p.Deploy(program)
	if export := p.Export(); !strings.Contains(export, `"type": "service"`) || strings.Contains(export, secret) {
		t.Fatalf("the service does not encrypt the stack's secrets:\n%s", export)
	}
	return p
}

func damaged(t *testing.T) project {
	t.Helper()
	p := deployed(t)
	p.put(dev, p.Edited(loseName))
	return p
}

func loseName(d *harness.Deployment) { d.Lose("role", "name") }

func (p project) put(stack, export string) {
	p.Helper()
	var state apitype.UntypedDeployment
	p.Must(json.Unmarshal([]byte(export), &state))
	p.service.Put(stack, state)
}

// write runs a command of stack-doctor on the stack dev, for real.
func (p project) write(args ...string) harness.Result {
	p.Helper()
	return p.Doctor(append(args, "--stack", "dev", "--write", "--yes")...)
}

// paste runs the one command that a part of the output has.
func (p project) paste(commands []string, from harness.Result) harness.Result {
	p.Helper()
	if len(commands) != 1 {
		p.Fatalf("want one command, not %q, from %s", commands, from)
	}
	return p.Paste(commands[0])
}

func (p project) undo(from harness.Result) harness.Result {
	p.Helper()
	return p.paste(from.Lines().Undo(), from)
}

// wantState checks that the stack dev means the same as an export, and that its secret has survived.
func (p project) wantState(export string) {
	p.Helper()
	p.Write("want.json", export)
	p.Write("got.json", p.Export())
	p.Doctor("diff", "want.json", "got.json").Exits(0)
	p.Pulumi("stack", "export", "--show-secrets").Says(secret)
}

func (p project) wantImports(count int) {
	p.Helper()
	if got := p.service.Imports(dev); got != count {
		p.Fatalf("the service has accepted %d imports, want %d", got, count)
	}
}

func (p project) wantSilentOn(result harness.Result, texts ...string) {
	p.Helper()
	output := strings.Join(strings.Fields(result.Stdout+result.Stderr), " ")
	for _, text := range texts {
		if strings.Contains(output, text) {
			p.Fatalf("want no %q from %s", text, result)
		}
	}
}
