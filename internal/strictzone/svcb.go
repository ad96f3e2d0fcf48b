package strictzone

import (
	"slices"
	"strconv"
	"strings"
)

// svcbGrammar is type-svcb, for SVCB and HTTPS.
var svcbGrammar = grammar{
	fields:     []field{svcPriority, host},
	more:       svcParam,
	hosts:      []int{1},
	countFault: quoting("SVCBMissingFields (Missing fields, needs: priority, target name)"),
	together:   svcbFault,
}

// svcKeyTakesValue has the keys that the service knows. It lacks the generic
// form, such as key9.
var svcKeyTakesValue = map[string]bool{
	"mandatory": true, "alpn": true, "no-default-alpn": false, "port": true,
	"ipv4hint": true, "ech": true, "ipv6hint": true, "dohpath": true, "ohttp": false,
}

func svcPriority(part, _ string) string {
	if _, err := strconv.ParseUint(part, 10, 15); err != nil { // at most 32767
		return fatal(`SVCBInvalidFieldValue (Invalid value for field "SVC Priority")`, "Unsupported SvcPriority value.")
	}
	return ""
}

func svcParam(part, _ string) string {
	const invalid = `SVCBInvalidFieldValue (Invalid value for field "SVC Params")`
	key, value, _ := strings.Cut(part, "=")
	takesValue, known := svcKeyTakesValue[strings.ToLower(key)]
	switch {
	case !known:
		return fatal(invalid, "SVCParam Key presentation name has invalid value: "+key)
	case takesValue && (value == "" || value == `""`):
		return fatal(invalid, "SVCParam Key "+key+" must have non-empty value: ")
	}
	return ""
}

func svcbFault(parts []string, value string) string {
	has := func(key string) bool {
		return slices.ContainsFunc(parts[2:], func(param string) bool {
			name, _, _ := strings.Cut(param, "=")
			return strings.EqualFold(name, key)
		})
	}
	if has("no-default-alpn") && !has("alpn") {
		return fatal("SVCBInconsistentParams (no-default-alpn needs alpn)", value)
	}
	return ""
}
