package suggest

// The variables from which Pulumi takes a passphrase. The first wins.
const (
	PassphraseVariable     = "PULUMI_CONFIG_PASSPHRASE"
	PassphraseFileVariable = PassphraseVariable + "_FILE"
)

// ChangePassphrase returns the line that encrypts the stack under the passphrase that a variable gives.
// Pulumi takes a new passphrase from standard input alone, and without any it takes the empty one.
func (s Stack) ChangePassphrase(variable string) string {
	change := s.Line(Pulumi("stack", "change-secrets-provider", "passphrase"))
	if variable == PassphraseFileVariable {
		return change + ` < "$` + PassphraseFileVariable + `"`
	}
	return "printenv " + PassphraseVariable + " | " + change
}
