package doctor

// These two are about a state's surroundings, so the command reports them and Scan does not.

var lockStale = Check{
	ID: "lock-stale", Severity: Warning,
	Summary: "the stack has been locked for more than an hour",
	Meaning: "A DIY backend's lock never expires, so a killed update leaves it behind. It is found when a backend's directory is scanned.",
	Effect:  "Every update and import of the stack fails until the lock is gone.",
	Advice:  "Make sure that the process named is no longer running, then run `pulumi cancel`.",
}

var ignoreUnused = Check{
	ID: "ignore-unused", Severity: Note,
	Summary: "an ignore in the configuration matches no finding",
	Meaning: "What it was written for is gone, is in a state that was not scanned, or is misspelt.",
	Effect:  "Nothing. But the ignore would hide such a finding if it came back.",
	Advice:  "Remove it from the configuration, or correct it.",
}
