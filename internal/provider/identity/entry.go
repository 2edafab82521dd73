package identity

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// EntryDigest returns a short name for one of several entries with a URN. Unlike a line or an index, it holds
// while other entries are edited. Secrets are left out, as every import encrypts them anew.
func EntryDigest(r *snapshot.Resource) string {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q %q %t %t", r.URN, r.ID, r.Provider, r.Delete, r.External)
	for _, properties := range []property.Map{r.Inputs, r.Outputs} {
		for key, value := range properties.Members() {
			if !value.HoldsSecret() {
				_, _ = io.WriteString(hash, "\x00"+key+"="+value.Canonical())
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}
