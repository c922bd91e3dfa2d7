package fence_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"duscode/backend/fence"
)

func TestRestore(t *testing.T) {
	m := masker("A", "p@ssword", "B", "other-value", "KEY", pem)
	indented := "key: |\n  " + strings.ReplaceAll(pem, "\n", "\n  ")
	twoForms := "RAW=p@ssword\nURL=p%40ssword\n"
	for _, c := range []struct {
		name, text, original, want string
		err                        error
	}{
		{"raw", "X=[secret:A]\nY=[secret:A]", "X=p@ssword", "X=p@ssword\nY=p@ssword", nil},
		{"stays encoded", "new=[secret:A]", "old=p%40ssword", "new=p%40ssword", nil},
		{"literal", "see [secret:A]!", "see [secret:A]", "see [secret:A]!", nil},
		{"unknown name", "[secret:NAME]", "", "[secret:NAME]", nil},
		{"forgotten name", "T=[secret:GONE]", "T=real", "", fence.ErrUnknownMask},
		{"unknown name, as it was", "[secret:GONE]!", "[secret:GONE]", "[secret:GONE]!", nil},
		{"reordered forms", "URL=[secret:A]\nRAW=[secret:A]\n", twoForms, "URL=p%40ssword\nRAW=p@ssword\n", nil},
		{"lines of a key", "# new\n" + m.Mask(indented) + "x", indented, "# new\n" + indented + "x", nil},
		{"from elsewhere", "[secret:B]", "p@ssword", "", fence.ErrForeignMask},
		{"unclear form", "NEW=[secret:A]\n", twoForms, "", fence.ErrAmbiguousMask},
		{"one line of a key", "  [secret:KEY]", indented, "", fence.ErrAmbiguousMask},
	} {
		if got, err := m.Restore(c.text, c.original); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func TestRestoreUndoesMask(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, original := textWithSecrets(t)
		if got, err := m.Restore("top\n"+m.Mask(original)+"\nend", original); got != "top\n"+original+"\nend" {
			t.Fatalf("%q came back as %q, %v", original, got, err)
		}
	})
}

func TestMaskingTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, text := textWithSecrets(t)
		if once := m.Mask(text); m.Mask(once) != once {
			t.Fatalf("%q, then %q", once, m.Mask(once))
		}
	})
}

func TestMaskedJSONStaysJSON(t *testing.T) {
	got := masker("PIN", "48219375", "A", "nextdoor7").MaskJSON(`{"n":48219375,"s":"a\nextdoor7 nextdoor7","m":12}`)
	if want := `{"n":"[secret:PIN]","s":"a\nextdoor7 [secret:A]","m":12}`; got != want {
		t.Errorf("got %s", got)
	}
}
