package recordfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

func readScalar(d *decoder) (string, error) {
	if d.kind() != kindText {
		return "", reject(d, kindText)
	}
	return d.text()
}

func readEnum[T ~string](d *decoder, into *T) error {
	s, err := readScalar(d)
	*into = T(s)
	return err
}

func readString(d *decoder, into **string) error {
	*into = new(string)
	return readEnum(d, *into)
}

func readInt[T int32 | int64](d *decoder, into **T) error {
	s, err := readScalar(d)
	if err != nil {
		return err
	}
	// Tools that hold every number as a float print 300.0. Longer fractions
	// stay refused: 3.000 is three thousand in much of the world.
	n, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(s), ".0"), 10, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return fmt.Errorf("%.80q is not a whole number", s)
	}
	if err != nil || int64(T(n)) != n {
		return fmt.Errorf("%.80q is out of range", s)
	}
	*into = new(T(n))
	return nil
}

func readBool(d *decoder, into *bool) error {
	if k := d.kind(); k != kindText && k != kindBool {
		return reject(d, kindBool)
	}
	s, err := d.text()
	if err != nil {
		return err
	}
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "on":
		*into = true
	case "false", "no", "off":
		*into = false
	default:
		return fmt.Errorf("%.80q is neither true nor false", s)
	}
	return nil
}
