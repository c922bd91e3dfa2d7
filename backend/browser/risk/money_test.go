package risk

import (
	"strings"
	"testing"

	"golang.org/x/text/currency"
)

func TestPrices(t *testing.T) {
	for want, snippets := range map[bool]string{
		true: "$29|29,00 €|US$ 5|R$ 19,90|199 kr|kr. 199|199,- Kč|49 zł|1 990 Ft|89 lei|120 лв.|450 грн|₹499|Rs. 499|Rp 25.000|1,980円|99元|29,000원|" +
			"CHF 12.–|NOK 199|12 USD|R 199.00|RM 12.50|٢٥ ر.س|250 บาท|2 × 5 €|990 руб.",
		false: "|29|£0.00|10 KM|PHP 8|AMD 64|TOP 10|3 days|5 K|v1.2.3|12 ft|all 100|Page 2 of 9|2026年",
	} {
		for snippet := range strings.SplitSeq(snippets, "|") {
			if got := containsPrice(snippet); got != want {
				t.Errorf("containsPrice(%q) = %v, want %v", snippet, got, want)
			}
		}
	}
}

func TestEveryCurrencyCodeMakesAPrice(t *testing.T) {
	for query := currency.Query(); query.Next(); {
		if code := query.Unit().String(); !containsPrice(code+" 12.50") || !containsPrice("12,50\u00a0"+code) {
			t.Errorf("an amount in %s is not recognised", code)
		}
	}
}
