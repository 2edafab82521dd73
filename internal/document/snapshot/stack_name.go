package snapshot

import (
	"regexp"
	"strings"
)

// SplitStackName reads a stack's name, as a checkpoint or --stack has it. Only organization/project/stack shows a
// project; for organization/stack and the stack alone it is "".
func SplitStackName(name string) (project, stack string) {
	parts := strings.Split(name, "/")
	if len(parts) == 3 {
		project = parts[1]
	}
	return project, parts[len(parts)-1]
}

// notInNames matches what Pulumi Cloud replaces in a project's name, while URNs keep it.
var notInNames = regexp.MustCompile(`[^a-zA-Z0-9_.-]`)

// NamesDiffer reports whether two names of a project or of a stack are known, and are not the same.
func NamesDiffer(a, b string) bool {
	if a == "" || b == "" || a == b {
		return false
	}
	return notInNames.ReplaceAllString(a, "-") != notInNames.ReplaceAllString(b, "-")
}
