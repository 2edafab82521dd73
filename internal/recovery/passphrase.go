package recovery

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"

	"github.com/stack-doctor/stack-doctor/internal/provider/fate"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A passphrase is the one that pulumi would take from the environment. It is only tried: what it decrypts is not kept.
type passphrase struct {
	text string
	// variable is where it comes from, and "" if there is none.
	variable string
	// keys holds the key for each salt so far, or nil, as deriving one is slow on purpose.
	keys map[string]config.Crypter
}

func readPassphrase() (*passphrase, error) {
	p := &passphrase{keys: map[string]config.Crypter{}}
	if text, isSet := os.LookupEnv(suggest.PassphraseVariable); isSet {
		p.text, p.variable = text, suggest.PassphraseVariable
	} else if path := os.Getenv(suggest.PassphraseFileVariable); path != "" {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", suggest.PassphraseFileVariable, err)
		}
		p.text, p.variable = strings.TrimSpace(string(data)), suggest.PassphraseFileVariable
	}
	return p, nil
}

// fits reports whether this is the passphrase of a salt. That has the form v1:SALT:CIPHERTEXT, with a known word in
// the ciphertext for this very test.
func (p *passphrase) fits(salt string) bool {
	if _, isTried := p.keys[salt]; !isTried {
		p.keys[salt] = p.derive(salt)
	}
	return p.keys[salt] != nil
}

func (p *passphrase) derive(salt string) config.Crypter {
	encoded, test, _ := strings.Cut(strings.TrimPrefix(salt, "v1:"), ":")
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || p.variable == "" {
		return nil
	}
	if key := config.NewSymmetricCrypterFromPassphrase(p.text, decoded); opens(key, test) {
		return key
	}
	return nil
}

func opens(key config.Crypter, ciphertext string) bool {
	_, err := key.DecryptValue(context.Background(), ciphertext) // it waits for nothing
	return err == nil
}

// unopened returns the secrets that the passphrase does not open under a salt.
func (p *passphrase) unopened(salt string, secrets []fate.Secret) []fate.Secret {
	if !p.fits(salt) {
		return secrets
	}
	isOpened := func(s fate.Secret) bool { return opens(p.keys[salt], s.Value.Get("ciphertext").Text()) }
	return slices.DeleteFunc(slices.Clone(secrets), isOpened)
}
