package fleet

import (
	"fmt"
	"slices"
	"time"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/process"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The findings that take the files around a state in a DIY backend.

// staleLockAge is longer than nearly any update.
const staleLockAge = time.Hour

// lockFindings returns a finding for each lock of a stack.
func lockFindings(stack store.Stored, now time.Time) []doctor.Finding {
	var findings []doctor.Finding
	for _, lock := range stack.Locks() {
		message := fmt.Sprintf("%s (%s)", lock, lock.Path)
		f := config.NewFinding(checkid.LockStale, message)
		switch {
		case lock.Holder() == process.Ended:
			f.Cause = "the stack is locked by a process of this machine that has ended"
			f.Advice = "Cancel its update with Pulumi, which removes the lock."
			suggest.SetSteps(&f, suggest.Pulumi("cancel"))
		case now.Sub(lock.Timestamp) > staleLockAge:
			f.Cause = "the stack has been locked for more than an hour"
			suggest.SetSteps(&f, suggest.Pulumi("cancel"))
		default:
			f = config.NewFinding(checkid.LockHeld, message)
		}
		findings = append(findings, f)
	}
	return findings
}

func isLockHeld(f doctor.Finding) bool { return f.Check == checkid.LockHeld }

// allowForRunningUpdate rewords the pending operations of a stack with a fresh lock. Every running update has some.
func allowForRunningUpdate(findings []doctor.Finding) {
	if !slices.ContainsFunc(findings, isLockHeld) {
		return
	}
	for i := range findings {
		if f := &findings[i]; f.Check == checkid.PendingOperation {
			f.Cause = "an operation is pending, and its update may still be running"
			f.Effect = "None, if the update finishes."
			f.Advice = "Wait until the stack is no longer locked, and scan it again."
			suggest.SetSteps(f)
		}
	}
}

// unloadable returns a finding if the state lies in a backend, in a form that Pulumi cannot load from there.
func (source Source) unloadable(s *snapshot.Snapshot) []doctor.Finding {
	if source.Path == "" || !source.Stored.InReach() {
		return nil
	}
	message := ""
	if sidecar := store.BrokenSidecar(source.Path); sidecar != "" {
		message = sidecar + ", where the backend keeps the file's attributes, is empty or damaged"
	}
	if obstacle := s.LoadObstacle(); obstacle != "" && source.IsBackendFile() {
		message = "the stack's file " + obstacle
	}
	if message == "" {
		return nil
	}
	return []doctor.Finding{config.NewFinding(checkid.CheckpointUnreadable, message)}
}
