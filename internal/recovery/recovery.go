// Package recovery looks at a stack that Pulumi cannot work on, and plans the way back. It changes nothing.
//
// One stack can have several incidents at once, so each file here adds its steps to one plan, in the order in which
// they have to run: the lock, a whole state, its key, and the pending operations. What a state needs is done to one
// file, which is imported once (draft.go). Each edit is first tried in memory.
package recovery

import (
	"context"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Request says which stack to look at.
type Request struct {
	Tool pulumi.CLI
	Name string
	// Dir is a DIY backend's directory. With one, pulumi is not run.
	Dir      string
	Evidence fleet.Evidence
	// KeyIsLost is the user's word that the key is gone for good.
	KeyIsLost bool
}

// A Plan is what has happened to a stack, and the way back.
type Plan struct {
	Stack     suggest.Stack
	Incidents []Incident
	// Copies are the earlier states of a stack that cannot be read, newest first.
	Copies []*Copy
	// Secrets are those that no key at hand opens.
	Secrets []Secret
	Steps   []Step
	// Notes say what could not be looked at, and what else there is to know.
	Notes []string
}

// An Incident is one thing that has happened.
type Incident struct {
	Kind    IncidentKind
	Message string
	Details []string
}

// An IncidentKind names an incident for programs.
type IncidentKind string

// The kinds of incident.
const (
	Locked     IncidentKind = "locked"
	Pending    IncidentKind = "pending-operations"
	Unreadable IncidentKind = "unreadable"
	Missing    IncidentKind = "missing"
	Emptied    IncidentKind = "emptied"
	Refused    IncidentKind = "refused"
	WrongKey   IncidentKind = "key"
)

// A Step is one thing to do. Without commands, it is something that only the user can do or find out.
type Step struct {
	Kind StepKind
	// URN is set if the step is about one resource.
	URN     string
	Message string
	// Lists go with the message.
	Lists    []words.List
	Commands []string
}

// A StepKind names a step for programs.
type StepKind string

// The kinds of step, in the order in which they can come.
const (
	Wait            StepKind = "wait"
	DeleteSidecar   StepKind = "delete-attrs"
	Unlock          StepKind = "unlock"
	FindState       StepKind = "find-state"
	PrepareState    StepKind = "prepare-state"
	Repair          StepKind = "repair"
	FindKey         StepKind = "find-key"
	SecretsProvider StepKind = "secrets-provider"
	DropSecrets     StepKind = "drop-secrets"
	CreateStack     StepKind = "create-stack"
	Import          StepKind = "import"
	NewKey          StepKind = "new-key"
	SetSecrets      StepKind = "set-secrets"
	Refresh         StepKind = "refresh"
	PendingCreate   StepKind = "pending-create"
	PendingOther    StepKind = "pending-operation"
	ClearPending    StepKind = "clear-pending"
	Preview         StepKind = "preview"
)

type planner struct {
	Request
	Plan
	backend store.Backend
	// files is zero where the backend is no directory.
	files store.Stored
	place store.Place
	draft draft
	// afterImport are the steps that need the stack to hold the draft.
	afterImport []Step
	// isStuck is set by a step that the user has to take before more can be planned.
	isStuck bool
	// mayBeRunning is set unless the update that left any pending operations is known to have ended.
	mayBeRunning bool
	// wasLocked is set if an update has left a lock.
	wasLocked bool
	// hasConfig is set if the stack's configuration file was found.
	hasConfig bool
}

// Look returns the plan for a stack. An error says that it could not be looked at.
func Look(ctx context.Context, request Request) (*Plan, error) {
	p := &planner{Request: request}
	parts := []func(context.Context) error{
		p.locate, p.planLock, p.planState, p.planRepairAndKey, p.planImport, p.planPending, p.planPreview,
	}
	for _, part := range parts {
		if err := part(ctx); err != nil {
			return nil, err
		}
		if p.isStuck {
			break
		}
	}
	if p.Dir != "" && len(p.Steps) > 0 {
		p.notef("The commands act on the backend that pulumi is logged in to. "+
			"That must be %s, or the one that it is a fresh copy of.", p.Dir)
	}
	return &p.Plan, ctx.Err()
}

func (p *planner) planRepairAndKey(ctx context.Context) error {
	first, second := p.planRepair, p.planKey
	if keyType(p.draft.state) == "" { // which is an error of its own, and one that no repair mends
		first, second = second, first
	}
	if err := first(ctx); err != nil || p.isStuck {
		return err
	}
	return second(ctx)
}

func (p *planner) locate(ctx context.Context) (err error) {
	p.Stack = suggest.Stack{Name: p.Name, Dir: p.Tool.Dir, Backend: p.Dir}
	if p.Dir != "" {
		p.files, err = store.FindStack(p.Dir, p.Name)
		p.place, p.Stack.Name = p.files.Place, p.files.DIYName()
		return err
	}
	p.backend, err = store.BackendOf(ctx, p.Tool)
	p.place.Project, p.place.Stack = p.Tool.SplitName(p.Name)
	if files := p.backend.Stack(p.place); files.HasFiles() { // otherwise pulumi says what is wrong with the name
		p.files, p.place = files, files.Place
	}
	return err
}

func (p *planner) found(kind IncidentKind, message string, details ...string) {
	p.Incidents = append(p.Incidents, Incident{kind, message, details})
}

func (p *planner) add(kind StepKind, message string, commands ...string) {
	p.Steps = append(p.Steps, Step{Kind: kind, Message: message, Commands: commands})
}

// stop adds the last step that can be planned for now.
func (p *planner) stop(kind StepKind, message string, commands ...string) {
	p.add(kind, message, commands...)
	p.isStuck = true
}

func (p *planner) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// quoted returns a command for the stack as prose has it. Such a one is not to be pasted with the others.
func (p *planner) quoted(c suggest.Command) string { return "`" + p.Stack.Line(c) + "`" }

// runAgain ends the message of a step after which the plan is another.
func (p *planner) runAgain() string { return "run `" + p.Stack.Recover() + "` again" }

func (p *planner) planPreview(context.Context) error {
	if errors := fleet.Count(p.draft.findings).Errors; errors > 0 {
		p.notef("The state also has %s. Before the next update, run %s.",
			words.Count(errors, "error"), p.quoted(suggest.Doctor("scan")))
	}
	if doomed := dataToBeDeleted(p.draft.state); len(p.Steps) > 0 && doomed != nil {
		p.notef("The next update deletes what an earlier one has replaced, and this holds data: %s. "+
			"To see how to keep it, run %s.", strings.Join(doomed, ", "), p.quoted(suggest.Doctor("scan")))
	}
	explain := p.quoted(suggest.Doctor("explain"))
	if !p.draft.needsImport {
		if len(p.Steps) > 0 {
			p.notef("After the steps, %s shows whether the next update would replace anything.", explain)
		}
		return nil
	}
	p.add(Preview, "Preview, and update only if you expect all that it shows. "+p.draft.lookFor+
		"To learn why something is replaced or deleted, run "+explain+".", p.Stack.Line(suggest.Pulumi("preview")))
	return nil
}

func dataToBeDeleted(s *snapshot.Snapshot) (urns []string) {
	for _, r := range s.Resources {
		if r.Delete && r.IsManaged() && !r.RetainOnDelete && nature.HoldsData(r.URN) {
			urns = append(urns, string(r.URN))
		}
	}
	return urns
}
