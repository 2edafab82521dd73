package guard

import (
	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// AllSecretsNull reports whether a scan of s would find checkid.SecretNull. It stops at the first good secret.
// Ask it of the input of an edit: one new secret hides the fault from a scan of the result.
func AllSecretsNull(s *snapshot.Snapshot) bool {
	found := false
	for _, r := range s.All {
		for _, mark := range r.Marks {
			value := r.Marked(mark)
			if mark.Kind != jsonscan.Special || !value.IsSecret() {
				continue
			}
			if value.Plaintext().Raw != "null" {
				return false
			}
			found = true
		}
	}
	return found
}

// HasNullSecrets reports whether importing a state with these findings would destroy its secrets.
func HasNullSecrets(findings []doctor.Finding) bool { return hasFinding(findings, checkid.SecretNull) }
