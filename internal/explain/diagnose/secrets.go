package diagnose

import (
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The errors of secrets that Pulumi cannot read.

var passphraseIncorrect = &Error{
	Kind:    "passphrase-incorrect",
	Title:   "The passphrase does not open the stack",
	Samples: []string{"getting stack configuration: get stack secrets manager: incorrect passphrase"},
	Meaning: "the passphrase is not the one that the stack's state or its configuration was encrypted with",
	Cure: "The state is not damaged. Set PULUMI_CONFIG_PASSPHRASE to this stack's passphrase; it is used even if " +
		"PULUMI_CONFIG_PASSPHRASE_FILE is set too. If the passphrase is right, the stack's configuration file may " +
		"have the encryptionsalt of another stack: take the file back from version control. " +
		"Until you have the passphrase, import nothing that was exported with --show-secrets: " +
		"some versions of Pulumi write null for each secret. Without the passphrase nobody can read the secrets. " +
		"`stack-doctor recover` tells which of the two it does not open, and prints the last resort.",
	verdict: explain.Real,
	words: wording{
		own:     anyOf(`secrets? manager.*: incorrect passphrase`, `incorrect passphrase, please set PULUMI_`),
		relayed: anyOf(`(?:^|: )incorrect passphrase\b`),
	},
}

var secretsProviderMissing = &Error{
	Kind:  "secrets-provider-missing",
	Title: "The state has secrets, and does not say what encrypted them",
	Samples: []string{
		"snapshot contains encrypted secrets but no secrets manager could be found",
		"Panic:            attempt to decrypt value",
	},
	Meaning: "the state has encrypted secrets, but has lost its secrets_providers, which says how to decrypt them",
	Cure: "The secrets are still whole: do not remove them. The command changes nothing: it looks for an older " +
		"state that has secrets_providers, and prints the steps that take it from there.",
	NotRun:  "the panic, which only older CLIs have.",
	verdict: explain.Damage,
	words: wording{
		own:   anyOf(`no secrets manager could be found`),
		crash: anyOf(`(?:^|[Pp]anic: |^error: )attempt to decrypt value`),
	},
	tailor: pointToRecover,
}

var secretUndecryptable = &Error{
	Kind:  "secret-undecryptable",
	Title: "The key does not open a secret, or cannot be reached",
	Samples: []string{
		"cipher: message authentication failed",
		"could not deserialize deployment: [400] Bad Request: invalid ciphertext",
		"could not deserialize deployment: decrypting secret value: [404] Not Found: Stack 'dev' not found",
		"could not decrypt configuration value: cipher: message authentication failed",
	},
	Meaning: "Pulumi cannot decrypt a secret. Its key cannot be reached, or the secret is from another stack, " +
		"or the stack or its organization has been renamed",
	Cure: "Remove no secret. First check the network, and that the key exists and you may use it. " +
		"A secret that was copied from another stack, into the state or the configuration, has to be set again " +
		"from its plain value, or taken from an older state of this one. " +
		"After a rename, or if the key is lost, `stack-doctor recover` prints the steps.",
	NotRun:  "all but the first.",
	verdict: explain.Uncertain,
	words: wording{relayed: anyOf(`decrypting secret value: `, `constructing secrets manager of type `,
		`^(?:error: )?cipher: message authentication failed`, `deployment: .*invalid ciphertext`,
		`(?:could not|failed to) decrypt (?:encrypted )?configuration`)},
}

var secretNull = &Error{
	Kind:    checkid.SecretNull,
	Title:   "A secret in the state has no value",
	Samples: []string{`malformed RPC secret: missing value for "password"`},
	Meaning: "a secret in the state is null. That comes of importing a file that was exported with --show-secrets " +
		"and a wrong passphrase, which makes every secret null",
	Cure: "Take the entries that hold secrets back from a state that is older than that import. " +
		"The command first shows what else would change.",
	verdict: explain.Damage,
	words:   wording{own: anyOf(`malformed RPC secret`)},
	tailor:  tailorSecretNull,
}

func tailorSecretNull(m *match) bool {
	holders := m.secretHolders()
	if m.says("program failed: ") || m.State != nil && holders == nil { // an SDK can send such a secret too
		return false
	}
	if m.cause.URN == "" && len(holders) == 1 {
		m.setURN(holders[0].URN)
	}
	selection := []string{"--urn", m.urnArgument()}
	if holders != nil {
		selection = selectAll(holders, "--all")
	}
	m.prescribe(overwriteFromOlder().With(selection...))
	return true
}

func overwriteFromOlder() suggest.Command {
	return suggest.Doctor("restore", "--from", suggest.OlderState, "--overwrite")
}

// selectAll returns flags that name each of a few entries, or else the wider selection.
func selectAll(entries []*snapshot.Resource, wider ...string) []string {
	const most = 8
	if len(entries) > most {
		return wider
	}
	var flags []string
	for _, r := range entries {
		flags = append(flags, "--urn", string(r.URN))
	}
	return flags
}
