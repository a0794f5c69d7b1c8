// Package bgv models BGV and BFV: two rows of residues, a scale modulo the plaintext modulus, and a noise estimate.
package bgv

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tuneinsight/lattigo/v6/core/rlwe"
	"github.com/tuneinsight/lattigo/v6/internal/sim"
	"github.com/tuneinsight/lattigo/v6/ring"
)

// ParametersLiteral gives moduli by value or by size.
type ParametersLiteral struct {
	LogN             int
	Q, P             []uint64
	LogQ, LogP       []int
	PlaintextModulus uint64
}

// Parameters add the plaintext modulus to the ring.
type Parameters struct {
	rlwe.Parameters
	t uint64
}

func NewParametersFromLiteral(literal ParametersLiteral) (Parameters, error) {
	chain := rlwe.Chain{LogN: literal.LogN, Q: literal.Q, P: literal.P, LogQ: literal.LogQ, LogP: literal.LogP}
	base, err := rlwe.FromChain(chain, rlwe.NewScale(1))
	t := literal.PlaintextModulus
	switch {
	case err != nil:
		return Parameters{}, err
	case t > base.Q()[0] || slices.Contains(base.Q(), t):
		return Parameters{}, errors.New("the plaintext modulus must be below the first modulus, and not divide Q")
	case t%16 != 1 || !rlwe.IsPrime(t):
		return Parameters{}, errors.New("the plaintext modulus must be a prime that is 1 modulo 16")
	case t >= 1<<53:
		sim.Unsupported("a plaintext modulus of more than 53 bits")
	}
	return Parameters{base, t}, nil
}

func (p Parameters) PlaintextModulus() uint64 { return p.t }
func (p Parameters) MaxSlots() int            { return 1 << p.LogMaxSlots() }

// LogMaxSlots is less than LogN if the plaintext modulus lacks the roots of unity.
func (p Parameters) LogMaxSlots() int {
	return min(p.LogN(), bits.TrailingZeros64(p.t-1)-1)
}

func NewPlaintext(params Parameters, level int) *rlwe.Plaintext {
	shape := ring.Dimensions{Rows: 1, Cols: params.LogMaxSlots() - 1}
	meta := rlwe.MetaData{Scale: params.DefaultScale(), LogDimensions: shape}
	return &rlwe.Plaintext{Element: rlwe.NewElement(sim.Zero(params.t), meta, 0, level)}
}

// Encoder moves integers into and out of plaintexts.
type Encoder struct {
	params Parameters
}

func NewEncoder(params Parameters) *Encoder { return &Encoder{params} }

// Encode pads with zeros. On an error pt stays as it was.
func (ecd Encoder) Encode(values any, pt *rlwe.Plaintext) error {
	integers, err := signedIntegers(values)
	if err != nil {
		return err
	}
	if len(integers) > ecd.params.MaxSlots() {
		return fmt.Errorf("cannot Encode: %d values do not fit %d slots", len(integers), ecd.params.MaxSlots())
	}
	if pt.Level() > ecd.params.MaxLevel() {
		panic("the level of a plaintext cannot be above that of the parameters")
	}
	t := int64(ecd.params.t)
	slots := make([]float64, ecd.params.MaxSlots())
	for i, x := range integers {
		slots[i] = float64((x%t + t) % t)
	}
	*pt.Message() = sim.Message{Slots: slots, Modulus: ecd.params.t, Garbled: int64(pt.Scale.Value)%t == 0}
	return nil
}

// Decode gives residues around zero, or random ones if the noise has outgrown the modulus. As under fresh keys,
// those differ from run to run.
func (ecd Encoder) Decode(pt *rlwe.Plaintext, values any) error {
	integers, err := signedIntegers(values)
	if err != nil {
		return err
	}
	if len(integers) > ecd.params.MaxSlots() {
		panic("index out of range: more values are decoded than there are slots")
	}
	t := int64(ecd.params.t)
	message := pt.Message()
	isLost := message.Garbled || ecd.params.drowns(message.Noise, pt.Level())
	for i := range integers {
		integers[i] = int64(message.At(i))
		if isLost {
			integers[i] = rand.Int64N(t)
		}
		if integers[i] >= t/2 {
			integers[i] -= t
		}
	}
	return nil
}

func signedIntegers(values any) ([]int64, error) {
	switch values := values.(type) {
	case []int64:
		return values, nil
	case []uint64:
		sim.Unsupported("unsigned values")
	}
	return nil, fmt.Errorf("values must be []uint64 or []int64 but are %T", values)
}
