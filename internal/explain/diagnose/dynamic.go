package diagnose

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var dynamicModuleMissing = &Error{
	Kind:  "dynamic-module-missing",
	Title: "A dynamic provider's stored code cannot load a module",
	Samples: []string{"Cannot find module '/build/node_modules/client/index.js' Require stack: " +
		"- /src/node_modules/@pulumi/pulumi/cmd/dynamic-provider/index.js"},
	Meaning: "the state holds the dynamic provider's code, and that loads a module by a path that this machine lacks",
	Cure: "While the program still has the resource, update it: that stores the code as it is now. " +
		"If the program no longer has it, put it back for that one update, or forget it and delete its object by hand.",
	NotRun:  "the message and the cure. No test runs Node.js or Python.",
	verdict: explain.Damage,
	words:   wording{crash: anyOf(`Cannot find module '`, `No module named '`)},
	tailor:  tailorDynamic,
}

var (
	missingModule = pattern.MustCompile(`(?:Cannot find module|No module named) '([^']+)'`)
	// storedCodeSign matches the hosts of dynamic providers, and a module's path as only serialized code has it.
	storedCodeSign = anyOf(`cmd[/\\]dynamic-provider`, `Exception calling application: No module named`,
		`Cannot find module '\.\w[^']*/node_modules/`)
)

func isDynamic(typ string) bool {
	return strings.HasPrefix(typ, "pulumi-nodejs:dynamic") || strings.HasPrefix(typ, "pulumi-python:dynamic")
}

// tailorDynamic takes a sign that it is not the program itself that lacks the module.
func tailorDynamic(m *match) bool {
	module := m.find(missingModule)
	if strings.HasPrefix(module, "@pulumi/pulumi") { // Pulumi's own package is not installed
		return false
	}
	offer := func() {
		m.offer("store its code anew, while the program has it", suggest.Pulumi("up", "--target", m.urnArgument()))
		m.offer("forget it, and leave its object as it is", m.forget())
	}
	if !isDynamic(m.resourceType()) && !storedCodeSign.MatchString(m.whole()) {
		return false
	}
	if m.cause.URN == "" {
		forEach(m, module, m.loadersOf(module), func(r *snapshot.Resource) {
			m.setURN(r.URN)
			offer()
		})
	}
	if m.causes == nil {
		offer()
	}
	return true
}
