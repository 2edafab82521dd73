package redact

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/localpath"
)

// opaque returns a stand-in that shows nothing but which texts are equal. Its 80 bits make a collision unthinkable.
func (r *redactor) opaque(text string) string {
	sum := r.words.sum("opaque", text)
	return "redacted-" + hex.EncodeToString(sum[:10])
}

// opaqueLike puts an opaque stand-in into a fixed form, where a check asks what kind of text this is.
func (r *redactor) opaqueLike(text string) string {
	standIn := r.opaque(text)
	flattening := snapshot.FlatteningOf("", text)
	switch {
	case r.addresses[text]:
		return "redacted://user:" + standIn + "@host"
	case flattening == snapshot.SurelyFlattened:
		return "@{" + snapshot.Defaults + "=" + standIn + "}"
	case flattening == snapshot.LikelyFlattened && strings.Contains(text, "=System.Object[]"):
		return "@{" + standIn + "=System.Object[]}"
	case localpath.Module(text) != "":
		return `require("/` + standIn + `")`
	case strings.HasPrefix(strings.TrimSpace(text), "{") && jsonscan.Check(text) == nil:
		return `{"redacted":"` + standIn + `"}`
	case strings.HasPrefix(text, "[") && jsonscan.Check(text) == nil:
		return `["` + standIn + `"]`
	}
	return standIn
}

// base64 returns valid base64 only for valid base64.
func (r *redactor) base64(text string) string {
	if _, err := base64.StdEncoding.DecodeString(text); err != nil {
		return r.opaque(text)
	}
	return base64.StdEncoding.EncodeToString([]byte(r.opaque(text)))
}

func (r *redactor) floatBits(text string) string {
	if _, err := strconv.ParseUint(text, 16, 64); err != nil {
		return r.opaque(text)
	}
	sum := r.words.sum("float", text)
	return "7ff8" + hex.EncodeToString(sum[:6]) // a NaN
}

// parameter keeps the version of the Terraform provider that a plugin is told to run.
func (r *redactor) parameter(text string) string {
	decoded, _ := base64.StdEncoding.DecodeString(text) // what is not base64 has no version
	remote := property.Parse(string(decoded)).Get("remote")
	if remote.Get("version").Text() == "" {
		return r.base64(text)
	}
	url, version := r.opaque(remote.Get("url").Text()), r.version(remote.Get("version").Text())
	parameter := `{"remote":{"url":"` + url + `","version":` + jsonscan.Quote(version) + "}}"
	return base64.StdEncoding.EncodeToString([]byte(parameter))
}
