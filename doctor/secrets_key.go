package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var secretKeyForeign = Check{
	ID: checkid.SecretKeyForeign, Severity: Warning,
	Summary: "the secrets are encrypted with the key of another stack in Pulumi Cloud",
	Meaning: "`secrets_providers` names the stack whose key Pulumi Cloud uses, and that is not this stack. " +
		"The organization, project or stack was renamed, or the state was copied from another stack. " +
		"A state does not show its own organization, so that is compared only with a full name in `--stack`.",
	Effect: "If no stack has that name, or you may not read it, preview, up, refresh and import all stop.",
	Advice: "If the state was copied, keep the other stack until `pulumi up` has run on this one. " +
		"That encrypts the secrets with this stack's own key. After a rename, `stack-doctor recover` prints the " +
		"steps that give the state the names that the stack has now.",
	run: reportForeignKey,
}

func reportForeignKey(p *pass) {
	key, has := p.CloudKey()
	if !has || key.NamesStackOf(p.Snapshot) {
		return
	}
	where := place{path: property.Keys("secrets_providers"), offset: p.Section(snapshot.KeySection).Offset}
	p.report(where, Finding{
		Message: fmt.Sprintf("the key is that of %s, but this is the stack %s/%s", key, p.Project, p.Stack),
	})
}
