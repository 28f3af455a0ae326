// An MPI program that prints the microseconds of one collective: collectives allreduce|alltoall BYTES.
#include <mpi.h>

#include <cstdio>
#include <string>
#include <vector>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0, ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const bool reduces = std::string(argv[1]) == "allreduce";
    const int count = std::stoi(argv[2]) / static_cast<int>(sizeof(int));
    std::vector<int> sent(count, rank), received(count);

    const double start = MPI_Wtime();
    if (reduces) {
        MPI_Allreduce(sent.data(), received.data(), count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    } else {
        MPI_Alltoall(sent.data(), count / ranks, MPI_INT, received.data(), count / ranks, MPI_INT,
                     MPI_COMM_WORLD);
    }
    double seconds = MPI_Wtime() - start, longest = 0;
    MPI_Reduce(&seconds, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0) std::printf("%.1f\n", 1e6 * longest);
    MPI_Finalize();
    return received.back() == (reduces ? ranks * (ranks - 1) / 2 : ranks - 1) ? 0 : 1;
}
