package recovery

import (
	"context"
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// planState finds the state that the stack is to have: its own, or else the newest whole copy.
func (p *planner) planState(ctx context.Context) error {
	if !p.files.InReach() {
		return p.export(ctx)
	}
	path := p.files.Checkpoint()
	if path == "" {
		p.planMissing()
		return nil
	}
	data, err := safefile.Read(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	s, err := snapshot.Parse(data)
	switch {
	case errors.Is(err, jsonscan.ErrTooLarge):
		return fmt.Errorf("%s: %w", path, err)
	case err != nil:
		p.planBroken(path, data, snapshot.Cause(err))
	case s.LoadObstacle() != "":
		p.planMisshapen(path, s)
	case len(s.Resources) == 0 && p.lastUpdateLeftResources():
		p.planEmptied(path)
	default:
		p.keep(s)
		p.resume()
		return p.confirmReadable(ctx, path)
	}
	return nil
}

// keep makes the stack's own state the draft.
func (p *planner) keep(s *snapshot.Snapshot) {
	p.draft = draft{state: s, base: diff.Digest(s), discardsPending: len(s.Pending) > 0}
}

func (p *planner) export(ctx context.Context) error {
	data, err := p.Tool.Export(ctx, p.Name)
	switch {
	case errors.Is(err, pulumi.ErrUnloadable) && p.backend.Root == "":
		p.Notes = nil // the step says as much
		p.found(Unreadable, "Pulumi cannot load the stack's checkpoint.", reasonsOf(err)...)
		p.stop(FindState, "Do not remove the stack. Its earlier states are in the backend, and cannot be read at "+
			p.backend.Scheme+"://. "+p.copyTheBackend())
		return nil
	case errors.Is(err, pulumi.ErrNoStack) && p.backend.Root == "" && !p.backend.IsCloud():
		return fmt.Errorf("%w\nIf its checkpoint was deleted, the backend may have copies. %s", err, p.copyTheBackend())
	case err != nil:
		return err
	}
	s, err := snapshot.Parse(data)
	if err == nil {
		p.keep(s)
		p.resume()
	}
	return snapshot.Cause(err)
}

func reasonsOf(err error) []string {
	if failure, ok := errors.AsType[*pulumi.Failure](err); ok {
		return failure.Lines
	}
	return nil
}

// confirmReadable asks Pulumi too, where nothing in the files says that it cannot read them.
func (p *planner) confirmReadable(ctx context.Context, checkpoint string) error {
	if p.Dir != "" || store.BrokenSidecar(checkpoint) != "" || p.isRefused() {
		return nil
	}
	_, err := p.Tool.Export(ctx, p.Name)
	return err
}

func (p *planner) planMissing() {
	p.draft = draft{needsStack: true}
	p.refill(Missing, "The stack's checkpoint is missing, so Pulumi does not find the stack.",
		p.files.PlainCheckpoint())
}

func (p *planner) planEmptied(path string) {
	p.refill(Emptied, "The stack has no resources, although its last update left some. "+
		"The next update would make every object a second time.", path)
}

// refill is for a stack that holds nothing, as may have been meant.
func (p *planner) refill(kind IncidentKind, message, path string) {
	chosen := p.chooseCopy(nil)
	switch {
	case chosen != nil && chosen.successor.HasAll:
		p.conclude("The stack %s has this stack's resources now, as after a rename. "+
			"Do not bring them back here: both would then manage the same objects.", chosen.successor.Stack)
		return
	case chosen != nil && len(chosen.state.Resources) == 0:
		p.conclude("The stack is gone, and its last update had left it without resources.")
		return
	}
	p.found(kind, message+" If that was done on purpose, take none of these steps.", path)
	p.draft.base = diff.Digest(&snapshot.Snapshot{})
	p.take(chosen, nil)
}

// stopAtSuccessor ends the plan if the copy would give objects a second owner, and reports whether it has.
func (p *planner) stopAtSuccessor(chosen *Copy) bool {
	successor := chosen.successor
	switch {
	case successor.HasAll:
		p.stop(FindState, "Import none of the backend's copies: the stack "+successor.Stack+" has their resources "+
			"now, as after a rename, and a destroy of either stack would delete the objects of both. "+
			"If this stack has been deployed since, look for its state elsewhere. If not, it was empty: "+
			"move its file out of the backend, and create it again with "+p.quoted(initStack(chosen.state))+".")
	case successor.Stack != "":
		p.stop(FindState, "The stack "+successor.Stack+" manages some of the same objects now. Take those out of "+
			chosen.Path+" with `stack-doctor edit forget -o FILE`, and import only the result, with "+
			p.quoted(suggest.Doctor("import").OnFile(suggest.AnyFile))+".")
		p.Steps[len(p.Steps)-1].Lists = []words.List{{Heading: "They are:", Lines: successor.URNs}}
	}
	return successor.Stack != ""
}

func (p *planner) lastUpdateLeftResources() bool {
	history := p.files.History()
	if len(history) == 0 {
		return false
	}
	s, err := readState(history[len(history)-1].Path)
	return err == nil && len(s.Resources) > 0
}

// conclude ends a plan that has nothing to bring back.
func (p *planner) conclude(format string, args ...any) {
	p.notef(format, args...)
	p.Copies, p.isStuck = nil, true
}

// planBroken is for a checkpoint that is no state at all.
func (p *planner) planBroken(path string, data []byte, cause error) {
	previous, _ := safefile.Read(path + store.PreviousWriteEnding) // a stack that was written once has none
	p.draft = draft{base: diff.DigestOfBytes(data, previous)}
	switch {
	case errors.Is(cause, jsonscan.ErrEmpty):
		p.found(Unreadable, "The stack's checkpoint is empty, so Pulumi cannot load the stack.", path)
	case errors.Is(cause, snapshot.ErrNotState):
		p.draft.base = "" // which of the two the import will meet is not known
		p.found(Unreadable, "The stack's checkpoint is JSON, but no state. "+
			"Pulumi fails on it, or takes the stack for empty.", path)
	default:
		p.found(Unreadable, "The stack's checkpoint is cut short or damaged, so Pulumi cannot load the stack.",
			path+": "+cause.Error())
	}
	var salvaged *remnant
	if start, err := snapshot.Salvage(data); err == nil {
		salvaged = &remnant{path, start}
	}
	p.take(p.chooseCopy(nil), salvaged)
}

// planMisshapen is for a whole state in a form that the backend cannot load.
func (p *planner) planMisshapen(path string, s *snapshot.Snapshot) {
	p.found(Unreadable, "Pulumi cannot load the stack, because its file "+s.LoadObstacle()+".", path)
	p.keep(s)
	chosen := p.chooseCopy(&store.Copy{Kind: inPlace, Path: path, Time: store.ModifiedAt(path)})
	if chosen != nil && chosen.Kind != inPlace {
		p.notef("The state in the stack's own file is older than the one that is chosen, or of no use. " +
			"The import saves it. If you put it there to go back to it, import that file in place of the copy.")
	}
	p.take(chosen, nil)
}

// take makes a copy the draft, with what the start of a newer file adds to it. Either may be nil.
func (p *planner) take(chosen *Copy, salvaged *remnant) {
	if chosen == nil || len(chosen.state.Resources) == 0 && salvaged.isNewerThan(chosen.state) {
		p.stopWithoutCopy(salvaged)
		return
	}
	if p.stopAtSuccessor(chosen) {
		return
	}
	chosen.Status = Chosen
	d := &p.draft
	d.state, d.file, d.needsImport = chosen.state, chosen.Path, true
	d.origin = words.List{Heading: chosen.describe() + " " + mayLack}
	d.lookFor = "A resource that it would create may exist already, and only be missing from the state: " +
		"adopt that with `pulumi import`. "
	if p.wasLocked {
		d.lookFor += "The update that left the lock may have made such objects, under generated names. "
	}
	switch {
	case chosen.hasEarlierName:
		p.planRestack()
	case chosen.Kind == prepared:
	case chosen.Kind == store.PreviousWrite && d.needsStack, len(d.state.Pending) > 0:
		p.add(PrepareState, "Save the copy, which later steps read.",
			p.edit(suggest.Doctor("fix", "--no-repairs"), d.state)...)
	}
	if salvaged.isNewerThan(d.state) {
		p.planSalvage(salvaged)
	}
}

const mayLack = "It lacks whatever was done after that: an import, a state edit and a killed update leave no history."

func (p *planner) planRestack() {
	renamed, err := p.place.Restack(p.draft.state)
	if err != nil {
		p.stop(FindState, fmt.Sprintf("The copy has an earlier name of the stack, and cannot be edited: %v.", err))
		return
	}
	p.add(PrepareState, "The copy is from before the stack was renamed. Give it the stack's present name.",
		p.edit(suggest.Restack(p.place.Project, p.place.Stack), renamed)...)
}

func (p *planner) stopWithoutCopy(salvaged *remnant) {
	message := "The backend has no whole state of this stack. Do not remove the stack, and do not deploy it afresh: " +
		"that would make every object a second time. Look for a state elsewhere: an earlier version of the file in " +
		"the bucket, a backup of the disk, an export in CI. "
	if p.draft.needsStack {
		message += "Create the stack with " + p.quoted(initStack(nil)) + ". "
	}
	p.stop(FindState, message+"Import that with "+p.quoted(suggest.Doctor("import").OnFile(suggest.OlderState))+".")
	if salvaged == nil {
		return
	}
	p.add(FindState, fmt.Sprintf("Only if there is none: the first %s of the broken file can be read. "+
		"That is a part of the state, and nothing shows how much is lost. Move the file out of the backend, "+
		"create the stack with %s, and take those entries with %s. "+
		"Then preview, and adopt all else that exists with `pulumi import`.",
		words.Count(len(salvaged.state.Resources), "entry"), p.quoted(initStack(salvaged.state)),
		p.quoted(suggest.Doctor("restore", "--from", suggest.AnyFile, "--partial"))))
}
