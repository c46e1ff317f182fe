/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Included by mpistubs.c alone. It renames the wrappers that take a communicator, a request or a
 * status; the overlay defines their real names, and calls these for all but its own communicators.
 */
#ifndef HYPRE_EP_STOCK_NAMES_H
#define HYPRE_EP_STOCK_NAMES_H

#define hypre_MPI_Allgather hypre_StockMPI_Allgather
#define hypre_MPI_Allgatherv hypre_StockMPI_Allgatherv
#define hypre_MPI_Allreduce hypre_StockMPI_Allreduce
#define hypre_MPI_Alltoall hypre_StockMPI_Alltoall
#define hypre_MPI_Barrier hypre_StockMPI_Barrier
#define hypre_MPI_Bcast hypre_StockMPI_Bcast
#define hypre_MPI_Comm_create hypre_StockMPI_Comm_create
#define hypre_MPI_Comm_dup hypre_StockMPI_Comm_dup
#define hypre_MPI_Comm_free hypre_StockMPI_Comm_free
#define hypre_MPI_Comm_group hypre_StockMPI_Comm_group
#define hypre_MPI_Comm_rank hypre_StockMPI_Comm_rank
#define hypre_MPI_Comm_size hypre_StockMPI_Comm_size
#define hypre_MPI_Comm_split hypre_StockMPI_Comm_split
#define hypre_MPI_Comm_split_type hypre_StockMPI_Comm_split_type
#define hypre_MPI_Gather hypre_StockMPI_Gather
#define hypre_MPI_Gatherv hypre_StockMPI_Gatherv
#define hypre_MPI_Get_count hypre_StockMPI_Get_count
#define hypre_MPI_Iprobe hypre_StockMPI_Iprobe
#define hypre_MPI_Irecv hypre_StockMPI_Irecv
#define hypre_MPI_Irsend hypre_StockMPI_Irsend
#define hypre_MPI_Isend hypre_StockMPI_Isend
#define hypre_MPI_Probe hypre_StockMPI_Probe
#define hypre_MPI_Recv hypre_StockMPI_Recv
#define hypre_MPI_Recv_init hypre_StockMPI_Recv_init
#define hypre_MPI_Reduce hypre_StockMPI_Reduce
#define hypre_MPI_Request_free hypre_StockMPI_Request_free
#define hypre_MPI_Scan hypre_StockMPI_Scan
#define hypre_MPI_Scatter hypre_StockMPI_Scatter
#define hypre_MPI_Scatterv hypre_StockMPI_Scatterv
#define hypre_MPI_Send hypre_StockMPI_Send
#define hypre_MPI_Send_init hypre_StockMPI_Send_init
#define hypre_MPI_Test hypre_StockMPI_Test
#define hypre_MPI_Testall hypre_StockMPI_Testall
#define hypre_MPI_Wait hypre_StockMPI_Wait
#define hypre_MPI_Waitall hypre_StockMPI_Waitall
#define hypre_MPI_Waitany hypre_StockMPI_Waitany

#endif
