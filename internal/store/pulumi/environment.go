package pulumi

import (
	"slices"
	"strings"
)

// Pulumi reads any of its flags from a variable with this prefix.
const (
	optionPrefix = "PULUMI_OPTION_"
	cwdVariable  = optionPrefix + "CWD"
)

// unwantedOptions are the flags that must not reach pulumi in that way, beside SHOW_SECRETS and its like.
// All others do: a script that sets CONFIG_FILE or REFRESH for its updates needs the same
// for a preview to show what they will do.
var unwantedOptions = []string{
	// These waive a check.
	"FORCE", "DISABLE_INTEGRITY_CHECKING",
	// These narrow the plan, or fail one that has steps.
	"TARGET", "TARGET_DEPENDENTS", "TARGET_REPLACE", "EXCLUDE", "EXCLUDE_DEPENDENTS", "EXCLUDE_PROTECTED",
	"EXPECT_NO_CHANGES",
	// These narrow the list of stacks.
	"ORGANIZATION", "PROJECT", "TAG",
	// These change what is exported, or where the state is read from or written to.
	"VERSION", "FILE",
	// These change the output's form, write files, or wait for someone.
	"OUTPUT", "DIFF", "HELP", "LOGTOSTDERR", "SAVE_PLAN", "IMPORT_FILE", "EVENT_LOG", "ATTACH_DEBUGGER",
}

// unwanted reports whether a NAME=value of the environment is kept from pulumi.
func unwanted(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=") // Windows ignores the case
	if option, isOption := strings.CutPrefix(name, optionPrefix); isOption {
		shapesOutput := strings.HasPrefix(option, "SHOW_") || strings.HasPrefix(option, "SUPPRESS_")
		return shapesOutput || slices.Contains(unwantedOptions, option)
	}
	return name == "PULUMI_ENABLE_STREAMING_JSON_PREVIEW"
}
