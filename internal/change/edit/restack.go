package edit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var restackVerb = Verb{
	Name:    "restack",
	Summary: "rewrite a state for import under another stack or project name",
	Help: "It renames the root resource too. " +
		"For a file, it prints the commands that create the new stack. " +
		"It changes a live stack only to that stack's own name and project, as after the project was renamed.",
	Example:    "--to-stack production",
	WholeState: true,
	newAction:  func() action { return &restack{} },
}

type restack struct {
	toStack, toProject single
}

func (a *restack) options() []Option {
	return []Option{
		a.toStack.option("to-stack", "the new stack's `NAME`"),
		a.toProject.option("to-project", "the new project's `NAME`"),
	}
}

func (a *restack) validate() error {
	if !a.toStack.given() && !a.toProject.given() {
		return errors.New("restack needs --to-stack, --to-project or both")
	}
	return nil
}

func (a *restack) apply(x *run) error {
	s := x.State
	stack := cmp.Or(a.toStack.text(), s.Stack)
	project := cmp.Or(a.toProject.text(), s.Project)
	if _, err := tokens.ParseStackName(stack); err != nil {
		return fmt.Errorf("--to-stack takes the stack's own name, without organization or project: %w", err)
	}
	if err := tokens.ValidateProjectName(project); err != nil && project != s.Project {
		return fmt.Errorf("--to-project: %w", err)
	}
	if holdsCiphertext(s.All) {
		x.noteOldKey()
	}
	return x.renameAll(s.Restacking(project, stack))
}

// noteOldKey says how the new stack can come to read the state's encrypted secrets.
func (x *run) noteOldKey() {
	if x.State.Section(snapshot.KeySection).Get("type").Text() == "service" {
		x.notef("The encrypted secrets are tied to the old stack in Pulumi Cloud. " +
			"Restack an export made with --show-secrets instead.")
		return
	}
	x.notef("The encrypted secrets are tied to the old stack's key. "+
		"Give the new stack the same passphrase or secrets provider, and copy Pulumi.%s.yaml.", x.State.Stack)
}
