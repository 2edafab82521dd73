package doctor

import "github.com/stack-doctor/stack-doctor/internal/text/checkid"

// These are about a state's surroundings, so the command reports them and Scan does not.

var stackMismatch = Check{
	ID: checkid.StackMismatch, Severity: Error,
	Summary: "the stack holds the state of another project or stack",
	Meaning: "The URNs are of another stack than the name or path under which the state is stored. " +
		"Pulumi's import does not compare projects, so an import in the wrong directory does this. " +
		"It is an error where Pulumi itself has the state under another project's name, and otherwise a warning.",
	Effect: "The next update creates all of this program's resources again, and deletes those of the other stack.",
	Advice: "Do not update or destroy this stack. Import its own last state: `stack-doctor history` finds that in a " +
		"DIY backend. If the state was meant to move here, rewrite it with `stack-doctor edit restack`.",
}

var lockStale = Check{
	ID: checkid.LockStale, Severity: Warning,
	Summary: "the stack has been locked for more than an hour",
	Meaning: "A DIY backend's lock never expires, so a killed update leaves it behind. It is found when a backend's directory is scanned.",
	Effect:  "Every update and import of the stack fails until the lock is gone.",
	Advice:  "Make sure that the process named is no longer running, then have Pulumi cancel its update, which removes the lock.",
}

var ignoreUnused = Check{
	ID: checkid.IgnoreUnused, Severity: Note,
	Summary: "an ignore in the configuration matches no finding",
	Meaning: "What it was written for is gone, is in a state that was not scanned, or is misspelt.",
	Effect:  "Nothing. But the ignore would hide such a finding if it came back.",
	Advice:  "Remove it from the configuration, or correct it.",
}
