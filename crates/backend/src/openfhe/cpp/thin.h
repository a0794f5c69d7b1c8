// The part of OpenFHE's interface that HEIR emits, as opaque handles, so that a program compiles in a fraction of
// the time. runner.cpp forwards each method to the real library. Parameters are as const as the real ones.
#ifndef THIN_H
#define THIN_H

#include <memory>

#include "io.h"

namespace thin {

// A copy shares its object, as a copy of OpenFHE's shared pointer does; else in-place bugs would vanish.
struct Handle {
  Handle();
  Handle(const Handle& other);
  Handle& operator=(const Handle& other);
  ~Handle();
  std::shared_ptr<void> object;
};

struct Writable;
struct ReadOnly : Handle {
  const ReadOnly* operator->() const { return this; }
  Writable Clone() const;
};
struct Writable : ReadOnly {};

struct ReadOnlyPlaintext : Handle {};
struct Plaintext : ReadOnlyPlaintext {
  const Plaintext* operator->() const { return this; }
  void SetLength(size_t length) const;
  const std::vector<int64_t>& GetPackedValue() const;
#ifndef DRIVER_LEAN
  const std::vector<std::complex<double>>& GetCKKSPackedValue() const;
#endif
};

struct Public : Handle {};
struct Private : Handle {};
struct Evaluation : Handle {};
struct Digits : Handle {};
struct Keys {
  Public publicKey;
  Private secretKey;
};

enum PKESchemeFeature { PKE, KEYSWITCH, LEVELEDSHE, ADVANCEDSHE, FHE };
enum SecurityLevel { HEStd_NotSet };
enum KeySwitchTechnique { BV, HYBRID };
enum EncryptionTechnique { EXTENDED };
enum ScalingTechnique { FIXEDMANUAL };

struct CryptoContextBGVRNS {};
struct CryptoContextBFVRNS {};
struct CryptoContextCKKSRNS {};

struct Params : Handle {
  explicit Params(CryptoContextBGVRNS);
  explicit Params(CryptoContextBFVRNS);
  explicit Params(CryptoContextCKKSRNS);
  void SetMultiplicativeDepth(uint32_t);
  void SetPlaintextModulus(uint64_t);
  void SetRingDim(uint32_t);
  void SetBatchSize(uint32_t);
  void SetFirstModSize(uint32_t);
  void SetScalingModSize(uint32_t);
  void SetEvalAddCount(uint32_t);
  void SetKeySwitchCount(uint32_t);
  void SetDigitSize(uint32_t);
  void SetNumLargeDigits(uint32_t);
  void SetMaxRelinSkDeg(uint32_t);
  void SetSecurityLevel(SecurityLevel);
  void SetEncryptionTechnique(EncryptionTechnique);
  void SetKeySwitchTechnique(KeySwitchTechnique);
  void SetScalingTechnique(ScalingTechnique);
};

template <class Scheme>
struct CCParams : Params {
  CCParams() : Params(Scheme()) {}
};

struct Context : Handle {
  const Context* operator->() const { return this; }
  // Emitted code only asks these two for the ring dimension.
  const Context* GetCryptoParameters() const { return this; }
  const Context* GetElementParams() const { return this; }
  uint32_t GetRingDimension() const;

  void Enable(PKESchemeFeature) const;
  Keys KeyGen() const;
  void EvalMultKeyGen(const Private&) const;
  void EvalRotateKeyGen(const Private&, const std::vector<int32_t>&) const;
  void EvalBootstrapSetup(std::vector<uint32_t>) const;
  void EvalBootstrapKeyGen(const Private&, uint32_t) const;

  Plaintext MakePackedPlaintext(const std::vector<int64_t>&) const;
  Plaintext MakeCKKSPackedPlaintext(const std::vector<double>&) const;
  Writable Encrypt(const Public&, const ReadOnlyPlaintext&) const;
  Writable Encrypt(const Private&, const ReadOnlyPlaintext&) const;
  void Decrypt(const Private&, const ReadOnly&, Plaintext*) const;

  Writable EvalAdd(const ReadOnly&, const ReadOnly&) const;
  Writable EvalAdd(const ReadOnly&, Plaintext&) const;
  Writable EvalAdd(Plaintext&, const ReadOnly&) const;
  Writable EvalSub(const ReadOnly&, const ReadOnly&) const;
  Writable EvalSub(const ReadOnly&, Plaintext&) const;
  Writable EvalSub(Plaintext&, const ReadOnly&) const;
  Writable EvalMult(const ReadOnly&, const ReadOnly&) const;
  Writable EvalMult(const ReadOnly&, const ReadOnlyPlaintext&) const;
  Writable EvalMult(const ReadOnly&, double) const;
  Writable EvalMultNoRelin(const ReadOnly&, const ReadOnly&) const;
  Writable EvalNegate(const ReadOnly&) const;
  Writable EvalSquare(const ReadOnly&) const;
  Writable Relinearize(const ReadOnly&) const;
  Writable ModReduce(const ReadOnly&) const;
  Writable LevelReduce(const ReadOnly&, std::nullptr_t, size_t) const;
  Writable EvalRotate(const ReadOnly&, int32_t) const;
  Digits EvalFastRotationPrecompute(const ReadOnly&) const;
  Writable EvalFastRotation(const ReadOnly&, uint32_t, uint32_t, const Digits&) const;
  Writable EvalFastRotationExt(const ReadOnly&, uint32_t, const Digits&, bool) const;
  Writable KeySwitchDown(const ReadOnly&) const;
  Writable EvalBootstrap(const ReadOnly&) const;
  Writable EvalChebyshevSeries(const ReadOnly&, const std::vector<double>&, double, double) const;

  void EvalAddInPlace(Writable&, const ReadOnly&) const;
  void EvalAddInPlace(Writable&, Plaintext&) const;
  void EvalAddInPlace(Plaintext&, Writable&) const;
  void EvalSubInPlace(Writable&, const ReadOnly&) const;
  void EvalSubInPlace(Writable&, const ReadOnlyPlaintext&) const;
  void EvalSubInPlace(Plaintext&, Writable&) const;
  void EvalMultInPlace(Writable&, double) const;
  void EvalNegateInPlace(Writable&) const;
  void EvalSquareInPlace(Writable&) const;
  void RelinearizeInPlace(Writable&) const;
  void ModReduceInPlace(Writable&) const;
  void LevelReduceInPlace(Writable&, std::nullptr_t, size_t) const;
};

Context GenCryptoContext(const Params&);

struct DCRTPoly;
template <class>
using Ciphertext = Writable;
template <class>
using ConstCiphertext = const ReadOnly;
template <class>
using CryptoContext = Context;
template <class>
using EvalKey = Evaluation;
template <class>
using PrivateKey = Private;
template <class>
using PublicKey = Public;

}  // namespace thin

// The runner has these ready made, which saves most of the time that is left.
#ifndef THIN_INSTANCE
#define THIN_INSTANCE extern template
#endif
#define THIN_SCALAR(T)                               \
  THIN_INSTANCE T driver::read<T>();                 \
  THIN_INSTANCE std::vector<T> driver::read<T>(size_t); \
  THIN_INSTANCE void driver::show<T>(T);             \
  THIN_INSTANCE void driver::show<T>(const std::vector<T>&);
#define THIN_ITERATOR(T) std::vector<T>::iterator
#define THIN_CONST_ITERATOR(T) std::vector<T>::const_iterator
#define THIN_VECTOR(T) THIN_INSTANCE class std::vector<T>;
#define THIN_CONVERSION(To, Iterator) \
  THIN_INSTANCE std::vector<To>::vector(Iterator, Iterator, const std::allocator<To>&);
#define THIN_INTEGER(T)                      \
  THIN_SCALAR(T)                             \
  THIN_CONVERSION(int64_t, THIN_ITERATOR(T)) \
  THIN_CONVERSION(T, THIN_CONST_ITERATOR(int64_t))

THIN_VECTOR(int8_t)
THIN_VECTOR(int16_t)
THIN_VECTOR(int32_t)
THIN_VECTOR(int64_t)
THIN_VECTOR(float)
THIN_VECTOR(double)
THIN_VECTOR(thin::Writable)
THIN_VECTOR(thin::Plaintext)
THIN_INTEGER(int8_t)
THIN_INTEGER(int16_t)
THIN_INTEGER(int32_t)
THIN_INTEGER(int64_t)
THIN_SCALAR(float)
THIN_SCALAR(double)
THIN_CONVERSION(double, THIN_ITERATOR(float))

#endif
