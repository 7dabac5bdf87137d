// cuRAND's host API. curand.out is what NVIDIA's library printed, and curand_slow.out the same with an argument.
#include <curand.h>

#include "numerics.h"

using std::string;
using std::to_string;

const curandRngType_t kPseudo[] = {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_PHILOX4_32_10};
// On a CPU, each start of one of these takes seconds.
const curandRngType_t kSlow[] = {CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MT19937};
const curandRngType_t kQuasi[] = {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
                                  CURAND_RNG_QUASI_SOBOL64, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64};
const size_t kCount = 30006;

curandGenerator_t create(curandRngType_t type) {
  curandGenerator_t generator;
  OK(curandCreateGenerator(&generator, type));
  return generator;
}

void uniform(const string& label, curandGenerator_t generator, size_t count = kCount) {
  Buffer<float> floats(count);
  OK(curandGenerateUniform(generator, floats, count));
  show(label + " uniform", floats, 1e-6);
}

void distributions(curandRngType_t type) {
  const string name = to_string(type);
  curandGenerator_t generator = create(type);
  Buffer<unsigned> words(kCount);
  Buffer<unsigned long long> longs(kCount);
  Buffer<float> floats(kCount);
  Buffer<double> doubles(kCount);
  if (type < CURAND_RNG_QUASI_DEFAULT) OK(curandSetPseudoRandomGeneratorSeed(generator, 0x123456789ULL));
  if (type >= CURAND_RNG_QUASI_DEFAULT) OK(curandSetQuasiRandomGeneratorDimensions(generator, 3));
  if (type >= CURAND_RNG_QUASI_SOBOL64) {
    OK(curandGenerateLongLong(generator, longs, kCount));
    show_exactly(name + " bits", longs.download());
  } else {
    OK(curandGenerate(generator, words, kCount));
    show_exactly(name + " bits", words.download());
  }
  uniform(name, generator);
  OK(curandGenerateUniformDouble(generator, doubles, kCount));
  show(name + " uniform double", doubles);
  OK(curandGenerateNormal(generator, floats, kCount, 1, 2));
  show(name + " normal", floats);
  OK(curandGenerateNormalDouble(generator, doubles, kCount, 1, 2));
  show(name + " normal double", doubles, type == CURAND_RNG_PSEUDO_MTGP32 ? 1e-6 : 0);
  OK(curandGenerateLogNormal(generator, floats, kCount, 0.5f, 0.25f));
  show(name + " log-normal", floats);
  OK(curandGenerateLogNormalDouble(generator, doubles, kCount, 0.5, 0.25));
  show(name + " log-normal double", doubles);
  for (double lambda : {4.5, 300.0, 1e5}) {
    OK(curandGeneratePoisson(generator, words, 60, lambda));
    show_exactly(name + " Poisson", words.download());
  }
  OK(curandDestroyGenerator(generator));
}

void options(curandRngType_t type) {
  const string name = to_string(type);
  curandGenerator_t generator = create(type);
  uniform(name + " default", generator, 7);
  uniform(name + " goes on", generator, 12);
  const int offset = curandSetGeneratorOffset(generator, 123457);  // failed-call: cannot skip ahead
  uniform(name + " offset = " + to_string(offset), generator, 300);
  OK(curandDestroyGenerator(generator));
  for (int ordering : {100, 101, 102, 103, 104, 201}) {
    generator = create(type);
    const int status = curandSetGeneratorOrdering(generator, (curandOrdering_t)ordering);  // failed-call: ordering
    const string label = name + " ordering " + to_string(ordering) + " = " + to_string(status);
    // The dynamic ordering depends on the GPU.
    if (status == 0 && ordering != CURAND_ORDERING_PSEUDO_DYNAMIC) uniform(label, generator, 400000);
    else puts(label.c_str());
    OK(curandDestroyGenerator(generator));
  }
}

// Nothing waits between these calls, and the second stream is waited for first.
void queued() {
  curandGenerator_t generator = create(CURAND_RNG_PSEUDO_PHILOX4_32_10);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  Buffer<float> first(100), second(100), third(100), fourth(100);
  OK(curandSetStream(generator, streams[0]));
  OK(curandSetPseudoRandomGeneratorSeed(generator, 1));
  OK(curandGenerateSeeds(generator));
  OK(curandGenerateUniform(generator, first, 100));
  OK(curandSetPseudoRandomGeneratorSeed(generator, 2));
  OK(curandGenerateUniform(generator, second, 100));
  OK(curandGenerateUniform(generator, third, 100));
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done, streams[0]);
  cudaStreamWaitEvent(streams[1], done);
  OK(curandSetStream(generator, streams[1]));
  OK(curandGenerateUniform(generator, fourth, 100));
  OK(curandDestroyGenerator(generator));
  cudaStreamSynchronize(streams[1]);
  for (auto* each : {&first, &second, &third, &fourth}) show_exactly("queued", each->download());
}

void on_the_host() {
  curandGenerator_t generator;
  std::vector<float> floats(1000);
  OK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MTGP32));
  OK(curandSetPseudoRandomGeneratorSeed(generator, 777));
  OK(curandGenerateUniform(generator, floats.data(), floats.size()));
  show_exactly("host", floats);
  OK(curandDestroyGenerator(generator));

  curandDirectionVectors32_t* narrow;
  curandDirectionVectors64_t* wide;
  unsigned* scramble;
  unsigned long long* wide_scramble;
  OK(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  OK(curandGetDirectionVectors64(&wide, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
  OK(curandGetScrambleConstants32(&scramble));
  OK(curandGetScrambleConstants64(&wide_scramble));
  printf("tables: %x %llx %x %llx\n", narrow[19999][31], wide[77][63], scramble[5], wide_scramble[19999]);
  STATUS(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_64_JOEKUO6));  // failed-call: 32-bit
  int version = 0, major = 0;
  OK(curandGetVersion(&version));
  OK(curandGetProperty(MAJOR_VERSION, &major));
  printf("version: %d %d\n", version / 1000, major);
}

void mistakes() {
  curandGenerator_t pseudo = create(CURAND_RNG_PSEUDO_XORWOW), quasi = create(CURAND_RNG_QUASI_SOBOL32);
  curandGenerator_t wide = create(CURAND_RNG_QUASI_SOBOL64), none = nullptr;
  Buffer<float> floats(16);
  Buffer<double> doubles(16);
  Buffer<unsigned> words(16);
  Buffer<unsigned long long> longs(16);
  STATUS(curandGenerateUniform(pseudo, floats, 0));
  STATUS(curandGenerateNormal(pseudo, floats, 8, 0, -1));
  STATUS(curandGenerateNormal(quasi, floats, 7, 0, 1));
  STATUS(curandGenerateNormal(pseudo, floats, 7, 0, 1));            // failed-call: 7 numbers.*even
  STATUS(curandGenerateLogNormalDouble(pseudo, doubles, 7, 0, 1));  // failed-call: even
  STATUS(curandGenerateLongLong(pseudo, longs, 8));                 // failed-call: 64-bit
  STATUS(curandGenerateLongLong(quasi, longs, 8));                  // failed-call: 64-bit
  STATUS(curandGenerate(wide, words, 8));                           // failed-call: curandGenerateLongLong
  STATUS(curandGeneratePoisson(pseudo, words, 8, 0));               // failed-call: lambda
  STATUS(curandGeneratePoisson(pseudo, words, 8, 400001));          // failed-call: at most 400000
  STATUS(curandSetPseudoRandomGeneratorSeed(quasi, 1));             // failed-call: no seed
  STATUS(curandSetQuasiRandomGeneratorDimensions(pseudo, 2));       // failed-call: no dimensions
  STATUS(curandSetQuasiRandomGeneratorDimensions(quasi, 0));        // failed-call: from 1 to 20000
  STATUS(curandSetQuasiRandomGeneratorDimensions(quasi, 20001));    // failed-call: from 1 to 20000
  STATUS(curandSetQuasiRandomGeneratorDimensions(quasi, 3));
  STATUS(curandGenerateUniform(quasi, floats, 8));           // failed-call: multiple of 3
  STATUS(curandCreateGenerator(&none, (curandRngType_t)7));  // failed-call: no type of generator
  none = nullptr;
  STATUS(curandGenerateUniform(none, floats, 8));       // failed-call: never created
  STATUS(curandSetPseudoRandomGeneratorSeed(none, 1));  // failed-call: never created
  STATUS(curandDestroyGenerator(none));                 // failed-call: never created
}

void odd_counts(curandRngType_t type) {
  Buffer<float> floats(4);
  Buffer<double> doubles(4);
  curandGenerator_t generator = create(type);
  STATUS(curandGenerateLogNormal(generator, floats, 3, 0, 1));      // failed-call: even
  STATUS(curandGenerateNormalDouble(generator, doubles, 3, 0, 1));  // failed-call: even
  OK(curandDestroyGenerator(generator));
}

int main(int count, char**) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  if (count > 1) {
    for (curandRngType_t type : kSlow) distributions(type), options(type), odd_counts(type);
    return 0;
  }
  for (curandRngType_t type : kPseudo) distributions(type), options(type), odd_counts(type);
  for (curandRngType_t type : kQuasi) distributions(type), options(type);
  queued();
  on_the_host();
  mistakes();
}
