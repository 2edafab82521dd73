package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var extensionMissing = Check{
	ID: checkid.ExtensionMissing, Severity: Error,
	Summary: "a resource's provider extension is not in the state",
	Meaning: "An extension adds types to a provider. A resource of such a type has an `extensionRef`, " +
		"which names an entry in the deployment's `extensions`. That entry is gone.",
	Effect: "Pulumi imports the state, but crashes in a refresh, " +
		"and in an update that changes something before it reaches this resource.",
	Advice: "If an older state has the extension, copy it from its `extensions` with a text editor. " +
		"Otherwise remove the reference with `stack-doctor fix --include-review`, and run `pulumi up` before any " +
		"refresh or destroy. The update records the extension again, so keep the resource in the program until then.",
	run: reportMissingExtensions,
}

func reportMissingExtensions(p *pass) {
	section := p.Section("extensions")
	if section.IsSet() && !section.IsObject() { // that is resource-malformed
		return
	}
	extensions := section.ByStep()
	for _, r := range p.Resources {
		if r.Extension == "" || extensions[property.Step{Key: r.Extension}].Exists() {
			continue
		}
		where := at(r, "extensionRef")
		p.report(where, Finding{
			Message: fmt.Sprintf("extensionRef is %q, but the state has no such extension", r.Extension),
			Fix:     newFix(review, "remove extensionRef", snapshot.Unset(r, where.path)),
		})
	}
}
