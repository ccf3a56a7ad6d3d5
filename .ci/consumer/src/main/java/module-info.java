module consumer {
  requires io.hyperslab;
}
