package recovery

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/process"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var cancel = suggest.Pulumi("cancel")

var holderTexts = map[process.Status]string{
	process.Unknown: "This machine cannot tell whether that process is still running.",
	process.Running: "That is this machine, and the process is still running.",
	process.Ended:   "That is this machine, and the process has ended: its update was killed.",
}

func (p *planner) planLock(ctx context.Context) error {
	switch {
	case p.files.InReach():
		p.planStoredLocks()
	case p.backend.IsCloud():
		p.planCloudLock(ctx)
	default:
		p.mayBeRunning = true
		p.notef("Not checked: the lock and the backups, which cannot be read in a backend at %s://. %s",
			p.backend.Scheme, p.copyTheBackend())
	}
	return nil
}

func (p *planner) copyTheBackend() string {
	fromCopy := suggest.Stack{Name: p.Name, Dir: p.Stack.Dir, Backend: "DIR"}
	return "Copy the backend's .pulumi folder into a directory, and run `" + fromCopy.Recover() + "` on that."
}

func (p *planner) planStoredLocks() {
	var holders []process.Status
	for _, lock := range p.files.Locks() {
		holders = append(holders, lock.Holder())
		p.found(Locked, fmt.Sprintf("The stack has been %s. %s", lock, holderTexts[lock.Holder()]), lock.Path)
	}
	if slices.Contains(holders, process.Running) {
		p.stop(Wait, "Wait for the update to finish, and then "+p.runAgain()+". "+
			"Only if that process is not Pulumi, as its number can be used again after a restart, first run "+
			p.quoted(cancel)+".")
		return
	}
	// No command of Pulumi's works while this file is broken, not even cancel.
	if sidecar := store.BrokenSidecar(p.files.Checkpoint()); sidecar != "" {
		p.found(Unreadable, "The file in which the backend keeps the checkpoint's attributes is empty or damaged, "+
			"so Pulumi cannot load the stack.", sidecar)
		p.add(DeleteSidecar, "Delete that file, which holds nothing of the state. No command of Pulumi's can: run `"+
			suggest.Remove(sidecar)+"`.")
	}
	p.mayBeRunning = slices.Contains(holders, process.Unknown)
	p.wasLocked = holders != nil
	switch {
	case !p.wasLocked:
	case p.files.Checkpoint() == "":
		p.planDeletingLocks()
	case p.mayBeRunning:
		p.addConfirmation()
	default:
		p.add(Unlock, "Remove the lock. Do not run this later on: it removes the lock of any update.",
			p.Stack.Line(cancel))
	}
}

func (p *planner) planDeletingLocks() {
	var removals []string
	for _, lock := range p.files.Locks() {
		removals = append(removals, "`"+suggest.Remove(lock.Path)+"`")
	}
	message := "Run " + strings.Join(removals, " and ") + ". Pulumi cannot cancel the update of a stack that it " +
		"does not find, and refuses the next steps while the lock's file is there."
	if p.mayBeRunning {
		message = confirmEnded + "Only when you are sure, go on. " + message
	}
	p.add(Unlock, message)
}

const confirmEnded = "Confirm that no update of this stack is running, also in CI. " +
	"If one is, wait for it, and take none of these steps. "

func (p *planner) addConfirmation() {
	p.add(Unlock, confirmEnded+"Only when you are sure, remove any lock with "+p.quoted(cancel)+".")
}

// planCloudLock goes by the latest update: Pulumi Cloud has no lock but that.
func (p *planner) planCloudLock(ctx context.Context) {
	p.notef("Pulumi Cloud shows no lock and no backup files. For its earlier states, run %s.",
		p.quoted(suggest.Doctor("history")))
	versions, err := p.Tool.Versions(ctx, p.Name, 1)
	if err != nil {
		p.mayBeRunning = true
		p.notef("Not checked: whether an update is running, as `pulumi stack history` failed.")
		return
	}
	for _, version := range versions {
		if version.InProgress() {
			p.mayBeRunning = true
			p.found(Locked, fmt.Sprintf("Pulumi Cloud has had an update in progress since %s. "+
				"The stack's page there shows who started it.", version.StartTime.UTC().Format(time.RFC3339)))
			p.addConfirmation()
		}
	}
}
