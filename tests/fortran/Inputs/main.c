void fill(int *Values, int Mapped, int Count);
void scale(int *Values, int Count);

int main(int Argc, char **Argv) {
  int Values[8] = {0};
  scale(Values, 8);
  fill(Values, 8, 7 + Argc);
}
