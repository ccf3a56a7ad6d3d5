module consumer {
  requires io.hyperslab.cdf;
  requires io.hyperslab.h5;
}
