package snapshot

import "strings"

// SplitStackName reads a stack's name, as a checkpoint or --stack has it. Only organization/project/stack shows a
// project; for organization/stack and the stack alone it is "".
func SplitStackName(name string) (project, stack string) {
	parts := strings.Split(name, "/")
	if len(parts) == 3 {
		project = parts[1]
	}
	return project, parts[len(parts)-1]
}
