package cloud

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"net/http"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// cipher is the stack's own, so one stack cannot read another's secrets. No two ciphertexts are equal.
func (st *stack) cipher() cipher.AEAD {
	key := sha256.Sum256([]byte(st.key))
	block, _ := aes.NewCipher(key[:])              // the key has a valid length
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and the block is AES
	return aead
}

func (s *Service) routeSecrets() {
	routeStack(s, "POST", "/encrypt", encrypt)
	routeStack(s, "POST", "/decrypt", decrypt)
	routeStack(s, "POST", "/batch-encrypt", encryptBatch)
	routeStack(s, "POST", "/batch-decrypt", decryptBatch)
	// The CLI reports --show-secrets for the audit log.
	routeStack(s, "POST", "/decrypt/log-batch-decryption", func(*stack, *http.Request, nothing) (nothing, error) {
		return nothing{}, nil
	})
}

func encrypt(st *stack, _ *http.Request, in apitype.EncryptValueRequest) (apitype.EncryptValueResponse, error) {
	return apitype.EncryptValueResponse{Ciphertext: st.cipher().Seal(nil, nil, in.Plaintext, nil)}, nil
}

func decrypt(st *stack, _ *http.Request, in apitype.DecryptValueRequest) (apitype.DecryptValueResponse, error) {
	plaintext, err := st.cipher().Open(nil, nil, in.Ciphertext, nil)
	return apitype.DecryptValueResponse{Plaintext: plaintext}, err
}

func encryptBatch(st *stack, _ *http.Request, in apitype.BatchEncryptRequest) (apitype.BatchEncryptResponse, error) {
	var out apitype.BatchEncryptResponse
	for _, plaintext := range in.Plaintexts {
		out.Ciphertexts = append(out.Ciphertexts, st.cipher().Seal(nil, nil, plaintext, nil))
	}
	return out, nil
}

func decryptBatch(st *stack, _ *http.Request, in apitype.BatchDecryptRequest) (apitype.BatchDecryptResponse, error) {
	out := apitype.BatchDecryptResponse{Plaintexts: map[string][]byte{}}
	for _, ciphertext := range in.Ciphertexts {
		plaintext, err := st.cipher().Open(nil, nil, ciphertext, nil)
		if err != nil {
			return out, err
		}
		out.Plaintexts[base64.StdEncoding.EncodeToString(ciphertext)] = plaintext
	}
	return out, nil
}
