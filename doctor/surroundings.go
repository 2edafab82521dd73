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

var lockStale = Check{
	ID: checkid.LockStale, Severity: Warning,
	Summary: "the stack has been locked for more than an hour",
	Meaning: "A DIY backend's lock never expires, so an update that is killed leaves its lock behind. " +
		"This check runs when you scan a backend's directory.",
	Effect: "Every update and import of the stack fails until the lock is gone.",
	Advice: "Make sure that the process that holds the lock is no longer running. " +
		"Then cancel its update with Pulumi, which removes the lock.",
}

var ignoreUnused = Check{
	ID: checkid.IgnoreUnused, Severity: Note,
	Summary: "an ignore rule in the configuration matches no finding",
	Meaning: "The finding is gone, or it is in a state that was not scanned, or the rule has a spelling mistake.",
	Effect:  "None now. But if such a finding came back, the rule would hide it.",
	Advice:  "Remove the rule from the configuration, or correct it.",
}
