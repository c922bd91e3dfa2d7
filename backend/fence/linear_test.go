package fence_test

import (
	"strings"
	"testing"
	"time"
)

// A rule that read its input again at each anchor would take minutes on these texts.
func TestRepeatedAnchorsAreScannedInLinearTime(t *testing.T) {
	m := masker("DB_PASSWORD", "shop")
	for _, unit := range []string{
		"token ", "token", "token=", "token: \"", "key.", "://", "://a:b@", "eyJ.", "sk-", "ghp_a.", " -u ", "@tcp(", "a:b@unix(", "%3A",
		"shop", "password=shop ", "密码",
		"-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----\n", "-----END PRIVATE KEY-----", "[secret:",
		"&sig=", "8Q~", "1:AA", "token" + strings.Repeat("=", 400),
		strings.Repeat("QUFB", 16) + "\n", "token=" + opaque + "&", `token="` + strings.Repeat(`a\/`, 9),
	} {
		start := time.Now()
		m.Mask(strings.Repeat(unit, 200_000/len(unit)))
		if elapsed := time.Since(start); elapsed > 5*time.Second {
			t.Errorf("%q took %v", unit, elapsed)
		}
	}
}
