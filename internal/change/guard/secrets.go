package guard

import (
	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// HasNullSecrets reports whether importing a state with these findings would destroy its secrets.
func HasNullSecrets(findings []doctor.Finding) bool { return hasFinding(findings, checkid.SecretNull) }
