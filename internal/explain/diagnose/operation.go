package diagnose

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// An operation is what Pulumi was doing to a resource when it failed.
type operation uint8

const (
	unknownOperation operation = iota
	creating
	updating
	deleting
	refreshing
)

var (
	operationsByOp = map[string]operation{
		"create": creating, "create-replacement": creating, "update": updating,
		"delete": deleting, "delete-replaced": deleting, "refresh": refreshing,
	}
	operationsByAction = map[preview.Action]operation{
		preview.Create: creating, preview.Update: updating, preview.Delete: deleting,
	}
	operationsByVerb = map[string]operation{
		"creating": creating, "updating": updating, "deleting": deleting, "refreshing": refreshing,
	}
	// firstVerb matches how a provider begins an error, after what Pulumi and the bridge put before it.
	firstVerb = pattern.MustCompile(`(?i)(?:^|[:*] |\berror )(creating|updating|deleting|refreshing) `)
)

// operation goes by what the run shows, and then by the message's words.
func (m *match) operation() operation {
	if op := operationsByOp[m.message.Op]; op != unknownOperation {
		return op
	}
	if run := m.message.Run; run != nil && run.Command == preview.RefreshCommand {
		return refreshing
	}
	if verb := firstVerb.FindStringSubmatch(m.text); verb != nil {
		return operationsByVerb[strings.ToLower(verb[1])]
	}
	if step := m.step(); step != nil {
		return operationsByAction[step.Action]
	}
	return unknownOperation
}
