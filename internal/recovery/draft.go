package recovery

import (
	"context"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A draft is the state that the stack is to have, as the steps so far leave it.
type draft struct {
	state *snapshot.Snapshot
	// findings are those of scanned, which may be an earlier state of the draft.
	findings []doctor.Finding
	scanned  *snapshot.Snapshot
	// file holds the state. It is "" while only the stack does.
	file string
	// isOwnFile is set once the steps have made the file, and so may change it.
	isOwnFile bool
	// base is the digest of what the stack holds now.
	base string

	needsStack, needsImport bool
	// isResumed is set if the stack holds what the steps of an earlier run have imported.
	isResumed bool
	// records are the pending operations, with their secrets, where state no longer has them so.
	records []*snapshot.Resource
	// recordsFile has the records, if the stack has lost them.
	recordsFile string
	// discardsPending is set if what the stack holds now has pending operations.
	discardsPending bool
	// origin says where a state that is not the stack's own comes from.
	origin words.List
	// lookFor is what the preview after the import may show, as sentences with a space after each.
	lookFor string
}

// try runs an operation on the draft in memory, as far as the guard.
func (p *planner) try(operation func(*snapshot.Snapshot) (edit.Outcome, error)) (*snapshot.Snapshot, error) {
	before := p.draft.state
	result, err := operation(before)
	if err != nil {
		return nil, err
	}
	after := result.State
	return after, guard.Check(before, after, p.Evidence.Findings(after), p.Evidence.Options(before))
}

// edit returns the lines that run a command on the draft's file, after which that holds result.
func (p *planner) edit(command suggest.Command, result *snapshot.Snapshot) (lines []string) {
	d := &p.draft
	d.state, d.needsImport = result, true
	if d.isOwnFile {
		return []string{command.With("--write").OnFile(d.file).String()}
	}
	if d.file == "" {
		d.file = p.fileName("-before-recovery")
		lines = append(lines, p.Stack.Export(d.file))
	}
	own := p.fileName(ownEnding)
	lines = append(lines, command.With("-o", own).OnFile(d.file).String())
	d.file, d.isOwnFile = own, true
	return lines
}

const ownEnding = "-recovered"

func (p *planner) fileName(ending string) string {
	return suggest.UnusedName(store.FileName(p.place.Stack)+ending, ".json")
}

// isRefused reports whether Pulumi refuses the draft for its errors.
func (p *planner) isRefused() bool {
	if d := &p.draft; d.scanned != d.state {
		d.findings, d.scanned = p.Evidence.Findings(d.state), d.state
	}
	return guard.Refused(p.draft.state, p.draft.findings)
}

// planRepair makes the safe fixes where Pulumi needs them. Any other repair can wait until the stack is back.
func (p *planner) planRepair(context.Context) error {
	if !p.isRefused() {
		return nil
	}
	p.found(Refused, "The state has errors for which Pulumi refuses it. "+
		"Do not run `pulumi state repair`, after which the next update may delete resources.")
	damaged := p.draft.state
	repaired, err := p.Evidence.Fix(damaged, fixes.Filter{}, false)
	if err == nil && !guard.Refused(snapshot.Of(repaired.State), repaired.Remaining) {
		p.add(Repair, "Repair it.", p.edit(suggest.Doctor("fix"), snapshot.Of(repaired.State))...)
		p.draft.findings, p.draft.scanned = repaired.Remaining, p.draft.state
		return nil
	}
	target := suggest.Target{Stack: p.Stack, File: p.draft.file}
	if target.File == "" {
		target.File = p.files.Checkpoint() // Pulumi may not even export it
	}
	p.stop(Repair, "That takes a decision. Follow the advice of a scan, import the result, and "+p.runAgain()+".",
		target.Line(suggest.Doctor("scan")))
	return nil
}

func (p *planner) planImport(context.Context) error {
	d := p.draft
	if d.needsStack {
		p.add(CreateStack, p.describeCreation(), p.Stack.Line(initStack(d.state)))
	}
	if d.needsImport {
		line := p.Stack.Import(d.file, d.base)
		if d.discardsPending {
			line += " --drop-pending"
		}
		step := Step{Kind: Import, Commands: []string{line}}
		step.Message = "Import the state. This saves what the stack holds, and refuses if that has changed meanwhile."
		if len(p.afterImport) > 0 || len(d.state.Pending) > 0 {
			step.Message += " Keep this list: after the import, the stack no longer shows why the rest is needed."
		}
		if d.origin.Heading != "" {
			step.Lists = []words.List{d.origin}
		}
		p.Steps = append(p.Steps, step)
	}
	if d.isOwnFile {
		p.notef("Each edit of %s prints an import of its own. Leave those aside, and go on with the steps.", d.file)
	}
	p.Steps = append(p.Steps, p.afterImport...)
	return nil
}

func (p *planner) describeCreation() string {
	if p.hasConfig {
		return "Create the stack again, empty. It keeps the key in its configuration file."
	}
	return "The stack's configuration file, Pulumi." + p.place.Stack + ".yaml, was not found, and `pulumi stack rm` " +
		"deletes it. First take it back from version control: without it, an update uses the program's defaults. " +
		"Then create the stack again, empty."
}

// initStack returns the command that creates the stack for a state, which may be nil. Without the provider's address,
// Pulumi would put a passphrase in place of the key in the stack's configuration file.
func initStack(s *snapshot.Snapshot) suggest.Command {
	command := suggest.Pulumi("stack", "init", "--no-select")
	if s != nil && keyType(s) == "cloud" {
		return command.With("--secrets-provider", s.Section(snapshot.KeySection).Get("state", "url").Text())
	}
	return command
}
