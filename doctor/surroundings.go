package doctor

import "github.com/stack-doctor/stack-doctor/internal/text/checkid"

// These are about a state's surroundings, so the command reports them and Scan does not.

var stackMismatch = Check{
	ID: checkid.StackMismatch, Severity: Error,
	Summary: "the stack holds the state of another project or stack",
	Meaning: "The URNs belong to a different stack than the name or path under which the state is stored. " +
		"Pulumi's import does not compare projects, so an import in the wrong directory causes this. " +
		"This is an error if Pulumi itself stores the state under another project's name, and otherwise a warning.",
	Effect: "The next update creates all of this program's resources again, and deletes those of the other stack.",
	Advice: "Do not update or destroy this stack. Import the last state that belongs to it. " +
		"In a DIY backend, `stack-doctor history` finds that state. " +
		"If you meant to move this state here, rewrite its URNs with `stack-doctor edit restack`.",
}

var checkpointUnreadable = Check{
	ID: checkid.CheckpointUnreadable, Severity: Error,
	Summary: "Pulumi cannot load the stack's file in the backend",
	Meaning: "The file holds a state, but not as a backend stores one: it is an export that was copied there, or an " +
		"editor has saved it in another encoding. Or the `.attrs` file beside it is empty, as a killed update can " +
		"leave it. This check runs on a file in a DIY backend's `stacks` folder.",
	Effect: "Every command of Pulumi fails on this stack, and so does listing the backend's stacks.",
	Advice: "Do not remove the stack. For the way back, run `stack-doctor recover`.",
}

const whereLocksShow = "Locks show in a DIY backend's directory, and with `--stack` on a `file://` backend."

var lockStale = Check{
	ID: checkid.LockStale, Severity: Warning,
	Summary: "the stack has a lock that is over an hour old, or whose process has ended",
	Meaning: "A DIY backend's lock never expires, so an update that is killed leaves its lock behind. " +
		whereLocksShow,
	Effect: "Every update and import of the stack fails until the lock is gone.",
	Advice: "Make sure that the process that holds the lock is no longer running. " +
		"Then cancel its update with Pulumi, which removes the lock.",
}

var lockHeld = Check{
	ID: checkid.LockHeld, Severity: Note,
	Summary: "the stack is locked, and an update may be running",
	Meaning: "The lock is less than an hour old, and nothing shows that its process has ended. " + whereLocksShow,
	Effect:  "The state may change at any moment. Other updates and imports fail until the lock is gone.",
	Advice:  "Wait for the update, unless it was killed. To see what that has left, run `stack-doctor recover`.",
}

var ignoreUnused = Check{
	ID: checkid.IgnoreUnused, Severity: Note,
	Summary: "an ignore rule in the configuration matches no finding",
	Meaning: "The finding is gone, or it is in a state that was not scanned, or the rule has a spelling " +
		"mistake. A rule that has expired is reported too.",
	Effect: "None now. But if such a finding came back, the rule would hide it.",
	Advice: "Remove the rule from the configuration, or correct it.",
}
